let () =
  Walk.step ();
  Metric.Store.add Walk.entry;
  Metric.Report.print ();
  Tally.Report.print ()
