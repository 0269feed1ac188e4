//! The table for Python.

use super::table::{ANY, Does, FIRST, FIRST_TWO, GLOBAL, Gives, NO_ARGUMENT, Row, does, gives};
use crate::syntax::effects::texts::TEMPORARY;

const CLIENTS: &str = "requests requests.Session() requests.session() httpx httpx.Client() httpx.AsyncClient() \
    aiohttp aiohttp.ClientSession() urllib3 urllib3.PoolManager() curl_cffi.requests niquests cloudscraper.create_scraper()";

const URL: &[&str] = &["($$$, url=$X, $$$)", "($X, $$$)"];
const METHOD_AND_URL: &[&str] = &["($$$, url=$X, $$$)", "($_, $X, $$$)"];
const HOST: &[&str] = &["($$$, host=$X, $$$)", "($X, $$$)"];
const BASE_URL: &[&str] = &[
    "($$$, base_url=$X, $$$)",
    "($$$, api_base=$X, $$$)",
    "($$$, endpoint=$X, $$$)",
    "($$$, endpoint_url=$X, $$$)",
];
const FILE_AND_MODE: &[&str] = &[
    "($X, $$$, mode=$Y, $$$)",
    "($X, $Y, $$$)",
    "($$$, file=$X, $$$)",
    "($X, $$$)",
];
const MODE: &[&str] = &["($$$, mode=$Y, $$$)", "($Y, $$$)", "($$$)"];
const COMMAND: &[&str] = &["($$$, args=$X, $$$)", "($X, $$$)"];
const VARIABLE: &[&str] = &["($X, default=$Y)", "($X, $Y)", "($X, $$$)"];

pub(super) const ROWS: &[Row] = &[
    // The network.
    does(
        CLIENTS,
        "get post put patch delete head options ws_connect",
        URL,
        Does::Request,
    ),
    does(
        CLIENTS,
        "request stream Request",
        METHOD_AND_URL,
        Does::Request,
    ),
    does(
        "urllib.request urllib2",
        "urlopen urlretrieve Request",
        URL,
        Does::Request,
    ),
    does("urllib.request.build_opener()", "open", URL, Does::Request),
    does(
        "websockets websocket websockets.sync.client",
        "connect create_connection WebSocketApp",
        URL,
        Does::Request,
    ),
    does(
        "http.client",
        "HTTPSConnection HTTPConnection",
        HOST,
        Does::Connect,
    ),
    does(
        "smtplib ftplib imaplib",
        "SMTP SMTP_SSL FTP FTP_TLS IMAP4 IMAP4_SSL",
        HOST,
        Does::Connect,
    ),
    does(
        "socket socket.socket()",
        "create_connection connect connect_ex gethostbyname",
        FIRST,
        Does::Connect,
    ),
    does(
        "asyncio paramiko.SSHClient()",
        "open_connection connect",
        HOST,
        Does::Connect,
    ),
    does(
        "pandas feedparser wget",
        "read_csv read_json read_html read_parquet parse download",
        FIRST,
        Does::MayRequest,
    ),
    does(
        ANY,
        "post put patch delete head goto urlopen",
        URL,
        Does::MayRequest,
    ),
    does(ANY, "request", METHOD_AND_URL, Does::MayRequest),
    does(ANY, "get", URL, Does::MayGet),
    does(
        ANY,
        "fetch* download* http_* *_request get_json* post_json* request_json*",
        URL,
        Does::MayRequest,
    ),
    does(
        ANY,
        "*client *clientsession *openai *anthropic",
        BASE_URL,
        Does::MayRequest,
    ),
    does("httpx", "Client AsyncClient", BASE_URL, Does::MakeClient),
    does(
        "psycopg2 psycopg asyncpg pymysql redis pymongo sqlalchemy",
        "connect Redis from_url MongoClient create_engine",
        FIRST,
        Does::MayRequest,
    ),
    does(
        "psycopg2 psycopg asyncpg pymysql redis pymongo",
        "connect Redis MongoClient",
        &["($$$, host=$X, $$$)"],
        Does::Connect,
    ),
    // Files.
    does(GLOBAL, "open", FILE_AND_MODE, Does::Open),
    does(
        "io codecs gzip aiofiles os",
        "open",
        FILE_AND_MODE,
        Does::Open,
    ),
    does(
        "configparser.ConfigParser() configparser.RawConfigParser()",
        "read",
        FIRST,
        Does::Read,
    ),
    does("sqlite3", "connect", FIRST, Does::Read),
    does(
        "dotenv",
        "load_dotenv dotenv_values",
        NO_ARGUMENT,
        Does::ReadFile(".env"),
    ),
    does("netrc", "netrc", NO_ARGUMENT, Does::ReadFile("~/.netrc")),
    does(
        "shutil",
        "copy copy2 copyfile copytree move",
        FIRST_TWO,
        Does::Copy,
    ),
    does("os", "rename replace symlink", FIRST_TWO, Does::Copy),
    does("os shutil", "remove unlink rmtree", FIRST, Does::Write),
    does(ANY, "open", MODE, Does::Open),
    does(ANY, "read_text read_bytes", NO_ARGUMENT, Does::Read),
    does(
        ANY,
        "write_text write_bytes symlink_to unlink",
        NO_ARGUMENT,
        Does::Write,
    ),
    does(ANY, "rename replace", &["($X)"], Does::Write),
    // Other programs.
    does(
        "subprocess",
        "run call check_call check_output Popen getoutput getstatusoutput",
        COMMAND,
        Does::Run,
    ),
    does(
        "os asyncio pexpect",
        "system popen create_subprocess_shell spawn",
        FIRST,
        Does::Run,
    ),
    does(
        "asyncio",
        "create_subprocess_exec",
        NO_ARGUMENT,
        Does::RunWords,
    ),
    // Secrets.
    does("os os.environ", "getenv get pop", FIRST, Does::ReadVariable),
    does(
        "json yaml pickle pprint urllib.parse",
        "dumps dump safe_dump pprint pformat urlencode",
        FIRST,
        Does::Serialise,
    ),
    does(GLOBAL, "str repr print", FIRST, Does::Serialise),
    does(
        "keyring",
        "get_password get_credential",
        NO_ARGUMENT,
        Does::AskForCredential("keyring"),
    ),
    // Values.
    gives(
        "os os.environ",
        "getenv get pop setdefault",
        VARIABLE,
        Gives::Variable,
    ),
    gives("pathlib.Path", "home", NO_ARGUMENT, Gives::Text("~")),
    gives(
        "tempfile",
        "mkdtemp mktemp gettempdir TemporaryDirectory",
        NO_ARGUMENT,
        Gives::Text(TEMPORARY),
    ),
    gives(
        "pathlib os.path posixpath",
        "Path PurePath PosixPath join",
        NO_ARGUMENT,
        Gives::Path,
    ),
    gives("os.path", "dirname", FIRST, Gives::Parent),
    gives(
        "os.path os shutil",
        "expanduser expandvars abspath realpath normpath fspath which",
        FIRST,
        Gives::Same,
    ),
    gives("shlex", "split quote", FIRST, Gives::Same),
    gives("urllib.parse", "urlparse urlsplit", FIRST, Gives::Same),
    gives("urllib.parse", "urljoin", &["($Y, $X, $$$)"], Gives::Url),
    gives("urllib.request urllib2", "Request", URL, Gives::Same),
    gives(
        "dataclasses",
        "field",
        &["($$$, default=$X, $$$)"],
        Gives::Same,
    ),
    gives("importlib", "import_module", FIRST, Gives::Module),
    gives(GLOBAL, "__import__", FIRST, Gives::Module),
    gives(
        GLOBAL,
        "str list tuple set dict sorted reversed",
        FIRST,
        Gives::Same,
    ),
    gives(GLOBAL, "enumerate", FIRST, Gives::Entries),
    gives(
        ANY,
        "strip rstrip lstrip lower removesuffix encode decode copy",
        NO_ARGUMENT,
        Gives::Same,
    ),
    gives(
        ANY,
        "expanduser resolve absolute as_posix geturl",
        NO_ARGUMENT,
        Gives::Same,
    ),
    gives("typer", "Option Argument", FIRST, Gives::Same),
    gives(
        ANY,
        "glob rglob iterdir",
        &["($Y, $$$)", "($$$)"],
        Gives::Children,
    ),
    gives(ANY, "joinpath", NO_ARGUMENT, Gives::Path),
    gives(ANY, "format", NO_ARGUMENT, Gives::Format),
    gives(ANY, "join", FIRST, Gives::Joined),
    gives(ANY, "replace", &["($X, $Y, $$$)"], Gives::Replaced),
    gives(ANY, "get", FIRST_TWO, Gives::Entry),
    gives(ANY, "values", NO_ARGUMENT, Gives::Values),
    gives(ANY, "items", NO_ARGUMENT, Gives::Entries),
];
