//! The server as its page and other programs meet it, on loopback.

mod client;
mod files;
mod forms;
mod guards;
mod work;
