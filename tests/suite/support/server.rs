//! A small HTTP server on loopback, for stand-ins. It records what it is asked, and can misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::Value;

#[derive(Debug, Clone)]
pub(crate) struct Request {
    pub(crate) method: String,
    /// As sent, without the query. A request to a proxy holds a whole URL here.
    pub(crate) path: String,
    pub(crate) query: String,
    /// Names are in lower case.
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Vec<u8>,
}

impl Request {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    /// A decoded parameter of the query.
    pub(crate) fn param(&self, name: &str) -> Option<String> {
        url::form_urlencoded::parse(self.query.as_bytes())
            .find(|(key, _)| key == name)
            .map(|pair| pair.1.into())
    }

    /// The body, or null if it is not JSON.
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    fn read(stream: &mut impl Read) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let start = line(&mut reader)?;
        let [method, target, _] = start.split(' ').collect::<Vec<_>>()[..] else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let (method, path, query) = (method.into(), path.into(), query.into());
        let mut request = Self {
            method,
            path,
            query,
            headers: Vec::new(),
            body: Vec::new(),
        };
        while let Some((name, value)) = line(&mut reader)?.split_once(':') {
            request
                .headers
                .push((name.to_lowercase(), value.trim().to_owned()));
        }
        if request.header("transfer-encoding") == Some("chunked") {
            while let Ok(size @ 1..) = u64::from_str_radix(&line(&mut reader)?, 16) {
                reader.by_ref().take(size).read_to_end(&mut request.body)?;
                line(&mut reader)?;
            }
            line(&mut reader)?;
        } else if let Some(length) = request.header("content-length") {
            reader
                .take(length.parse().unwrap())
                .read_to_end(&mut request.body)?;
        }
        Ok(request)
    }
}

fn line(reader: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    reader.read_line(&mut line)?;
    Ok(line.trim_end().to_owned())
}

#[derive(Debug, Clone)]
pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Vec<u8>,
    manner: Manner,
}

#[derive(Debug, Clone, Copy)]
enum Manner {
    Whole,
    CutShort,
    Stall,
    HangUp,
}

impl Response {
    pub(crate) fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.into(),
            manner: Manner::Whole,
        }
    }

    pub(crate) fn json(status: u16, body: &Value) -> Self {
        Self::new(status, body.to_string()).header("content-type", "application/json")
    }

    /// Says nothing until the client gives up.
    pub(crate) fn stall() -> Self {
        Self {
            manner: Manner::Stall,
            ..Self::new(200, "")
        }
    }

    /// Closes the connection without a word.
    pub(crate) fn hang_up() -> Self {
        Self {
            manner: Manner::HangUp,
            ..Self::new(200, "")
        }
    }

    pub(crate) fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.to_owned(), value.to_string()));
        self
    }

    /// Promises the whole body and sends half of it.
    pub(crate) fn cut_short(self) -> Self {
        Self {
            manner: Manner::CutShort,
            ..self
        }
    }

    fn write(&self, stream: &mut (impl Read + Write)) -> io::Result<()> {
        let body = match self.manner {
            Manner::Whole => &self.body[..],
            Manner::CutShort => &self.body[..self.body.len() / 2],
            Manner::Stall => return stream.read(&mut [0]).map(drop),
            Manner::HangUp => return Ok(()),
        };
        let mut head = format!("HTTP/1.1 {} Stand-in\r\nconnection: close\r\n", self.status);
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        head += &format!("content-length: {}\r\n\r\n", self.body.len());
        stream.write_all(&[head.as_bytes(), body].concat())?;
        stream.flush()
    }
}

/// Answers each connection on a thread of its own, until it is dropped.
pub(crate) struct Server {
    scheme: &'static str,
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    stopped: Arc<AtomicBool>,
}

impl Server {
    pub(crate) fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self::listen("http", |stream| stream, answer)
    }

    pub(crate) fn start_tls(
        config: rustls::ServerConfig,
        answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        let config = Arc::new(config);
        let secure = move |stream| {
            rustls::StreamOwned::new(
                rustls::ServerConnection::new(config.clone()).unwrap(),
                stream,
            )
        };
        Self::listen("https", secure, answer)
    }

    fn listen<S: Read + Write + Send + 'static>(
        scheme: &'static str,
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
        answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let server = Self {
            scheme,
            address,
            requests: Arc::default(),
            stopped: Arc::default(),
        };
        let (answer, requests, stopped) = (
            Arc::new(answer),
            server.requests.clone(),
            server.stopped.clone(),
        );
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !stopped.load(Ordering::SeqCst))
            {
                let (answer, requests) = (answer.clone(), requests.clone());
                let _ = stream.set_read_timeout(Some(Duration::from_secs(120)));
                let mut stream = wrap(stream);
                thread::spawn(move || {
                    let request = Request::read(&mut stream)?;
                    requests.lock().unwrap().push(request.clone());
                    answer(&request).write(&mut stream)
                });
            }
        });
        server
    }

    /// `http://127.0.0.1:PORT`, with no final slash.
    pub(crate) fn url(&self) -> String {
        format!("{}://{}", self.scheme, self.address)
    }

    /// Every request so far, in the order of arrival.
    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // The listener looks at the flag only when a connection wakes it.
        let _ = TcpStream::connect(self.address);
    }
}
