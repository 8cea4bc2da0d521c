let take () = Inner.Ticket.next ()
