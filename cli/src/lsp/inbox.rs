//! The messages that the editor has sent and the server has yet to take.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use gen_lsp_types::{CancelNotification, Notification as _};
use lsp_server::{Message, RequestId};
use pannier::actions::Observer;

pub enum Received {
    Message(Message),
    Unreadable(io::Error),
    End,
}

pub struct Inbox {
    channel: mpsc::Receiver<Received>,
    /// Those that have been looked at ahead of their turn.
    queue: VecDeque<Received>,
    waiting: Arc<AtomicUsize>,
}

/// Cancels a build for a message, once the build has had some time.
struct Interruption {
    waiting: Arc<AtomicUsize>,
    not_before: Instant,
}

impl Observer for Interruption {
    fn is_cancelled(&self) -> bool {
        self.waiting.load(Ordering::Relaxed) > 0 && Instant::now() >= self.not_before
    }
}

impl Inbox {
    pub fn from_standard_input() -> Self {
        let ((sender, channel), waiting) = (mpsc::channel(), Arc::new(AtomicUsize::new(0)));
        let count = waiting.clone();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            loop {
                let received = match Message::read(&mut input) {
                    Ok(Some(message)) => Received::Message(message),
                    Err(error) if error.kind() == io::ErrorKind::InvalidData => Received::Unreadable(error),
                    Ok(None) | Err(_) => Received::End,
                };
                let is_end = matches!(received, Received::End);
                count.fetch_add(1, Ordering::Relaxed);
                if sender.send(received).is_err() || is_end {
                    break;
                }
            }
        });
        Self { channel, queue: VecDeque::new(), waiting }
    }

    /// Nothing if no message comes in that time.
    pub fn next(&mut self, patience: Duration) -> Option<Received> {
        let received = self.queue.pop_front().or_else(|| self.channel.recv_timeout(patience).ok())?;
        self.waiting.fetch_sub(1, Ordering::Relaxed);
        Some(received)
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.load(Ordering::Relaxed) == 0
    }

    /// Whether a message that is waiting takes a request back.
    pub fn has_cancelled(&mut self, id: &RequestId) -> bool {
        self.queue.extend(self.channel.try_iter());
        self.queue.iter().any(|received| {
            matches!(received, Received::Message(Message::Notification(it))
                if it.method == CancelNotification::METHOD.as_str() && it.params["id"] == serde_json::json!(id))
        })
    }

    /// An observer that cancels its build when a message is waiting, but not within `grace`.
    pub fn interruption(&self, grace: Duration) -> Arc<dyn Observer> {
        Arc::new(Interruption { waiting: self.waiting.clone(), not_before: Instant::now() + grace })
    }
}
