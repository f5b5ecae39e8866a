//! One client's bytes, in and out. Whatever it does, only its own task waits.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::timeout;

use crate::game::Input;
use crate::login::Login;
use crate::outbox::{Colour, Outbox, line};
use crate::telnet::{DO, DONT, ECHO, Frame, GMCP, IAC, Parser, WILL, WONT};
use crate::throttle::Bucket;

const TIME_TO_LOG_IN: Duration = Duration::from_secs(120);
/// A client that takes none of its output for this long has stalled.
const TIME_TO_READ: Duration = Duration::from_secs(10);
const LINES: Bucket = Bucket::new(100.0, 20.0);
const BYTES: Bucket = Bucket::new(32_768.0, 4096.0);

pub async fn serve(stream: TcpStream, peer: IpAddr, login: &Login) {
    // Without it, a round's few bytes could wait for an acknowledgement.
    _ = stream.set_nodelay(true);
    let (reader, writer) = stream.into_split();
    let outbox = Arc::new(Outbox::default());
    let mut client = Client {
        reader,
        parser: Parser::default(),
        typed: VecDeque::new(),
        lines: LINES,
        bytes: BYTES,
        outbox: Arc::clone(&outbox),
    };
    let converse = async {
        client.outbox.send(&[IAC, WILL, GMCP]);
        if let Ok(Some(name)) = timeout(TIME_TO_LOG_IN, login.admit(&mut client, peer)).await {
            while let Some(text) = client.next_line().await {
                login.post(Input::Typed { name: name.clone(), outbox: Arc::clone(&outbox), text });
            }
        }
        outbox.close();
        std::future::pending::<()>().await;
    };
    tokio::select! {
        () = converse => {}
        () = write(writer, &outbox) => {}
    }
    outbox.close();
}

/// Ends when the outbox closes or the client stalls.
async fn write(mut writer: OwnedWriteHalf, outbox: &Outbox) {
    while let Some(bytes) = outbox.take().await {
        if !matches!(timeout(TIME_TO_READ, writer.write_all(&bytes)).await, Ok(Ok(()))) {
            return;
        }
    }
}

pub struct Client {
    reader: OwnedReadHalf,
    parser: Parser,
    typed: VecDeque<String>,
    lines: Bucket,
    bytes: Bucket,
    pub outbox: Arc<Outbox>,
}

impl Client {
    /// `None` once the client has left or has broken a limit.
    pub async fn next_line(&mut self) -> Option<String> {
        let mut buffer = [0; 1024];
        while self.typed.is_empty() {
            let length = self.reader.read(&mut buffer).await.ok().filter(|&length| length > 0)?;
            if let Err(reason) = self.receive(&buffer[..length]) {
                self.say(reason);
                return None;
            }
        }
        self.typed.pop_front()
    }

    pub fn say(&self, text: &str) {
        self.outbox.send(&line(Colour::PLAIN, text));
    }

    /// The error is why the client is dropped.
    fn receive(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        const FLOOD: &str = "You are sending too much, too fast. Goodbye.";
        let now = Instant::now();
        self.bytes.spend(bytes.len() as f64, now).then_some(()).ok_or(FLOOD)?;
        for &byte in bytes {
            match self.parser.push(byte).map_err(|_| "That is too long. Goodbye.")? {
                Some(Frame::Line(text)) if self.lines.spend(1.0, now) => self.typed.push_back(text),
                Some(Frame::Line(_)) => return Err(FLOOD),
                Some(Frame::Negotiation(verb, option)) => self.negotiate(verb, option),
                Some(Frame::Subnegotiation(_)) | None => {}
            }
        }
        Ok(())
    }

    /// Refusals are never answered, so no two ends can answer each other for ever.
    fn negotiate(&self, verb: u8, option: u8) {
        match (verb, option) {
            (DO | DONT, GMCP) => self.outbox.set_gmcp(verb == DO),
            (DO, ECHO) => {}
            (DO, _) => self.outbox.send(&[IAC, WONT, option]),
            (WILL, _) => self.outbox.send(&[IAC, DONT, option]),
            _ => {}
        }
    }
}
