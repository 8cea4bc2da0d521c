//! Ends the children when a signal ends pannier. They have process groups of their own, which a terminal's signals
//! do not reach.

use std::process::{Child, Command};
use std::sync::{Mutex, Once};
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::iterator::Signals;

use crate::locked;

static CHILDREN: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// A child that a signal would end, for as long as this lives.
pub struct Victim(Pid);

impl Victim {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        start_listener();
        let mut children = locked(&CHILDREN);
        let child = command.spawn()?;
        let process = Pid::from_child(&child);
        children.push(process);
        Ok((child, Self(process)))
    }

    pub fn kill(&self) {
        kill(self.0);
    }
}

impl Drop for Victim {
    fn drop(&mut self) {
        locked(&CHILDREN).retain(|&process| process != self.0);
    }
}

fn kill(process: Pid) {
    let _ = kill_process_group(process, Signal::KILL).or_else(|_| kill_process(process, Signal::KILL));
}

pub fn start_listener() {
    static LISTENER: Once = Once::new();
    LISTENER.call_once(|| drop(listen()));
}

fn listen() -> io::Result<()> {
    // `nohup` and a shell's background jobs ignore some of these, and must go on doing so.
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let fatal = TERM_SIGNALS.iter().chain(&[signal_hook::consts::SIGHUP]);
    let mut signals = Signals::new(fatal.filter(|&signal| mask.unwrap_or(0) >> (signal - 1) & 1 == 0))?;
    let end_all = move || {
        for signal in &mut signals {
            let children = locked(&CHILDREN);
            children.iter().copied().for_each(kill);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    thread::Builder::new().spawn(end_all).map(drop)
}
