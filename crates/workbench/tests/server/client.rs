use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use serde_json::Value;
use ureq::http::Response;
use warmath::Warmath;
use warmath_workbench::{Args, Server};

pub const MIRROR: &str = "rules = 'mud'\nunits.a = {}\nsides = [{ army = 'a' }, { army = 'a' }]\n";

/// A server on the folder `served`, beside which lies `outside.toml`.
pub struct Client {
    pub home: tempfile::TempDir,
    pub served: PathBuf,
    /// Ends in `/`.
    pub url: String,
    pub token: Option<String>,
    pub agent: ureq::Agent,
}

impl Client {
    pub fn new() -> Self {
        Self::with(|args, _| args)
    }

    pub fn with(options: impl FnOnce(Args, PathBuf) -> Args) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (served, outside) = (home.path().join("served"), home.path().join("outside.toml"));
        fs::create_dir(&served).unwrap();
        fs::write(&outside, "secret = 'hunter2'").unwrap();
        let args = Args { path: Some(served.clone()), port: Some(0), ..Args::default() };
        let server = Server::bind(Warmath::new(), &options(args, outside)).unwrap();
        let printed = server.urls().remove(0);
        let mut parts = printed.split("?token=").map(String::from);
        std::thread::spawn(|| server.serve());
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = config.http_status_as_error(false).build().into();
        Self { home, served, url: parts.next().unwrap(), token: parts.next(), agent }
    }

    pub fn post(
        &self,
        route: &str,
        input: &Value,
        headers: &[(&str, &str)],
    ) -> Response<ureq::Body> {
        let request =
            self.agent.post(format!("{}api/{route}", self.url)).content_type("application/json");
        let request = headers.iter().fold(request, |request, &(name, it)| request.header(name, it));
        request.send(input.to_string()).unwrap()
    }

    pub fn messages(&self, route: &str, input: &Value) -> impl Iterator<Item = Value> + use<> {
        let response = self.post(route, input, &[]);
        assert_eq!(response.status(), 200);
        let lines = BufReader::new(response.into_body().into_reader()).lines();
        lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    #[track_caller]
    pub fn result(&self, route: &str, input: Value) -> Value {
        let mut last = self.messages(route, &input).last().unwrap();
        assert!(last.get("result").is_some(), "{last}");
        last["result"].take()
    }

    #[track_caller]
    pub fn refusal(&self, route: &str, input: Value) -> String {
        let last = self.messages(route, &input).last().unwrap();
        last["problems"][0]["message"]
            .as_str()
            .unwrap_or_else(|| panic!("{input} gave {last}"))
            .into()
    }
}
