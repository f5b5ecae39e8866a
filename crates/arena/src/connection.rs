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
use crate::outbox::{Colour, Outbox, line, prompt};
use crate::telnet::{DO, DONT, ECHO, Frame, GMCP, IAC, Parser, WILL, WONT, gmcp};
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
        is_hiding_input: false,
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
    is_hiding_input: bool,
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

    /// The server offers to echo and then does not, which hides what is typed.
    pub async fn ask_secret(&mut self, question: &str) -> Option<String> {
        self.is_hiding_input = true;
        self.outbox.send(&[&[IAC, WILL, ECHO], &prompt(question)[..]].concat());
        let secret = self.next_line().await;
        self.is_hiding_input = false;
        self.outbox.send(&[IAC, WONT, ECHO, b'\r', b'\n']);
        secret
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
                Some(Frame::Subnegotiation(bytes)) => self.answer_ping(&bytes),
                None => {}
            }
        }
        Ok(())
    }

    /// GMCP's names ignore case, and a ping may carry the client's latency.
    fn answer_ping(&self, subnegotiation: &[u8]) {
        const PING: &str = "Core.Ping";
        let message = subnegotiation.strip_prefix(&[GMCP]).unwrap_or_default();
        let mut words = message.split(u8::is_ascii_whitespace);
        if words.next().is_some_and(|package| package.eq_ignore_ascii_case(PING.as_bytes())) {
            self.outbox.send(&gmcp(PING));
        }
    }

    /// Refusals are never answered, so no two ends can answer each other for ever.
    fn negotiate(&self, verb: u8, option: u8) {
        match (verb, option) {
            (DO | DONT, GMCP) => self.outbox.set_gmcp(verb == DO),
            // It agrees to the server's own offer.
            (DO, ECHO) if self.is_hiding_input => {}
            (DO, _) => self.outbox.send(&[IAC, WONT, option]),
            (WILL, _) => self.outbox.send(&[IAC, DONT, option]),
            _ => {}
        }
    }
}
