//! A telnet client for the tests and the benchmark. It only ever connects to a server of their own.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;
use warmath::{Subject, Warmath};
use warmath_arena::telnet::{DO, Frame, GA, GMCP, IAC, Parser};
use warmath_arena::{Atlas, Options, Server};

pub const PASSWORD: &str = "open sesame";
const PATIENCE: Duration = Duration::from_secs(60);

/// With the cheapest hashing that argon2 allows, since tests log in many times.
pub fn start(world: &str, database: &Path, speed: f64) -> Server {
    let atlas = Atlas::load(&Warmath::new(), &Subject::text(world), None).unwrap();
    Server::start(atlas, Options { speed, password_memory: 8, ..Options::new(database.into()) })
        .unwrap()
}

pub struct Client {
    pub stream: TcpStream,
    parser: Parser,
    last_byte: u8,
    lines: VecDeque<String>,
    /// Each message's time of arrival, package and data.
    pub gmcp: Vec<(Instant, String, Value)>,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Self {
        assert!(address.ip().is_loopback());
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.write_all(&[IAC, DO, GMCP]).unwrap();
        Self {
            stream,
            parser: Parser::default(),
            last_byte: 0,
            lines: VecDeque::new(),
            gmcp: Vec::new(),
        }
    }

    /// As a character old or new.
    pub fn log_in(address: SocketAddr, name: &str) -> Self {
        let mut client = Self::connect(address);
        if client.ask(name, "assword: ").contains("Choose") {
            client.ask(PASSWORD, "again: ");
        }
        client.ask(PASSWORD, "] > ");
        client
    }

    /// A server that has hung up is noticed at the next read.
    pub fn send(&mut self, text: &str) {
        _ = self.stream.write_all(format!("{text}\r\n").as_bytes());
    }

    /// The next line or prompt; `None` once the server has hung up.
    pub fn line(&mut self) -> Option<String> {
        let mut buffer = [0; 4096];
        while self.lines.is_empty() {
            let length = match self.stream.read(&mut buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
                {
                    panic!("the server is silent")
                }
                result => result.ok().filter(|&length| length > 0)?,
            };
            buffer[..length].iter().for_each(|&byte| self.receive(byte));
        }
        self.lines.pop_front()
    }

    fn receive(&mut self, byte: u8) {
        let ends_prompt = [std::mem::replace(&mut self.last_byte, byte), byte] == [IAC, GA];
        for byte in [byte].into_iter().chain(ends_prompt.then_some(b'\n')) {
            match self.parser.push(byte).unwrap() {
                Some(Frame::Line(line)) => self.lines.push_back(line),
                Some(Frame::Subnegotiation(bytes)) => {
                    let (package, data) =
                        str::from_utf8(&bytes[1..]).unwrap().split_once(' ').unwrap();
                    self.gmcp.push((
                        Instant::now(),
                        package.into(),
                        serde_json::from_str(data).unwrap(),
                    ));
                }
                _ => {}
            }
        }
    }

    /// All that comes up to the end of the first line that holds `wanted`; `None` if the server hangs up.
    pub fn until(&mut self, wanted: &str) -> Option<String> {
        let (mut text, start) = (String::new(), Instant::now());
        loop {
            let line = self.line()?;
            text.extend([&line, "\n"]);
            if line.contains(wanted) {
                return Some(text);
            }
            assert!(start.elapsed() < PATIENCE, "no `{wanted}` in:\n{text}");
        }
    }

    #[track_caller]
    pub fn ask(&mut self, text: &str, wanted: &str) -> String {
        self.send(text);
        self.until(wanted).unwrap_or_else(|| panic!("the server hung up before `{wanted}`"))
    }
}
