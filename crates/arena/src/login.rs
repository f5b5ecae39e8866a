//! Names, passwords and the limits on guessing them.

use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::{Mutex, oneshot};
use tokio::task::spawn_blocking;
use warmath::mud::events::prose::capitalized;

use crate::connection::Client;
use crate::game::Input;
use crate::outbox::{Colour, line, prompt};
use crate::throttle::{Bucket, Buckets};

const SHORTEST_PASSWORD: usize = 6;
/// Tries at a name or a password in one connection.
const TRIES: usize = 5;

/// Who counts as one caller. An IPv6 customer has a whole network of addresses.
pub fn caller(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(full) if !full.is_loopback() => {
            Ipv6Addr::from_bits(full.to_bits() >> 64 << 64).into()
        }
        other => other,
    }
}

/// The way into the game, shared by all connections.
pub struct Login {
    game: Sender<Input>,
    welcome: String,
    hasher: Argon2<'static>,
    /// Held while a password is hashed: guesses sent together still meet the limits one by one, and
    /// hashing never takes more than one core.
    limits: Mutex<Limits>,
}

struct Limits {
    failures_by_caller: Buckets<IpAddr>,
    failures_by_name: Buckets<String>,
    creations: Buckets<IpAddr>,
}

impl Login {
    pub fn new(game: Sender<Input>, welcome: String, hasher: Argon2<'static>) -> Self {
        let limits = Limits {
            failures_by_caller: Buckets::new(Bucket::new(5.0, 5.0 / 60.0)),
            failures_by_name: Buckets::new(Bucket::new(20.0, 20.0 / 60.0)),
            creations: Buckets::new(Bucket::new(10.0, 10.0 / 3600.0)),
        };
        Self { game, welcome, hasher, limits: Mutex::new(limits) }
    }

    pub fn post(&self, input: Input) {
        // It fails only while the server is stopping.
        _ = self.game.send(input);
    }

    async fn ask<T>(&self, question: impl FnOnce(oneshot::Sender<T>) -> Input) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.post(question(reply));
        answer.await.ok()
    }

    /// Talks the client into the game, and returns its character's name.
    pub async fn admit(&self, client: &mut Client, caller: IpAddr) -> Option<String> {
        self.welcome.lines().for_each(|text| client.outbox.send(&line(Colour::TITLE, text)));
        let name = ask_name(client).await?;
        let new_hash = match self.ask(|reply| Input::Lookup { name: name.clone(), reply }).await? {
            Some(hash) => self.verify(client, caller, &name, hash).await.map(|()| None)?,
            None => Some(self.create(client, caller, &name).await?),
        };
        let outbox = Arc::clone(&client.outbox);
        if !self.ask(|reply| Input::Enter { name: name.clone(), new_hash, outbox, reply }).await? {
            client.say("Someone has just taken that name. Goodbye.");
            return None;
        }
        Some(name)
    }

    async fn verify(
        &self,
        client: &mut Client,
        caller: IpAddr,
        name: &str,
        hash: String,
    ) -> Option<()> {
        for _ in 0..TRIES {
            let password = client.ask_secret("Password: ").await?;
            let (mut limits, now) = (self.limits.lock().await, Instant::now());
            if !limits.failures_by_caller.has_one(&caller, now)
                || !limits.failures_by_name.has_one(&name.into(), now)
            {
                break;
            }
            let (hasher, hash) = (self.hasher.clone(), hash.clone());
            let is_right = spawn_blocking(move || {
                let hash = PasswordHash::new(&hash);
                hash.is_ok_and(|hash| hasher.verify_password(password.as_bytes(), &hash).is_ok())
            });
            if is_right.await.ok()? {
                return Some(());
            }
            limits.failures_by_caller.spend_one(caller, Instant::now());
            limits.failures_by_name.spend_one(name.into(), Instant::now());
            client.say("That is not the password.");
        }
        client.say("Too many failed logins. Try again in a minute.");
        None
    }

    /// Returns the new password's hash.
    async fn create(&self, client: &mut Client, caller: IpAddr, name: &str) -> Option<String> {
        client.say(&format!("{name} is new here."));
        for _ in 0..TRIES {
            let password = client.ask_secret("Choose a password: ").await?;
            if password.chars().count() < SHORTEST_PASSWORD {
                client.say(&format!("Use at least {SHORTEST_PASSWORD} characters."));
            } else if client.ask_secret("Type it again: ").await? != password {
                client.say("Those differ.");
            } else {
                let mut limits = self.limits.lock().await;
                if !caller.is_loopback() && !limits.creations.spend_one(caller, Instant::now()) {
                    client.say(
                        "Too many new characters have come from your address. Try again later.",
                    );
                    return None;
                }
                let hasher = self.hasher.clone();
                let hash = spawn_blocking(move || hasher.hash_password(password.as_bytes()));
                return Some(hash.await.ok()?.ok()?.to_string());
            }
        }
        None
    }
}

async fn ask_name(client: &mut Client) -> Option<String> {
    for _ in 0..TRIES {
        client.outbox.send(&prompt("Your name: "));
        let name = client.next_line().await?.trim().to_ascii_lowercase();
        if (2..=16).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Some(capitalized(&name));
        }
        client.say("A name is 2 to 16 letters, from A to Z.");
    }
    None
}
