//! The table for JavaScript and TypeScript.

use super::table::{ANY, Does, FIRST, FIRST_TWO, GLOBAL, Gives, NO_ARGUMENT, Row, does, gives};
use crate::syntax::effects::texts::TEMPORARY;

const CLIENTS: &str =
    "http https http2 axios axios.create() got ky undici superagent needle request";

const SECOND: &[&str] = &["($_, $X, $$$)"];

pub(super) const ROWS: &[Row] = &[
    // The network.
    does(
        GLOBAL,
        "fetch axios got ky ofetch WebSocket EventSource",
        FIRST,
        Does::Request,
    ),
    does(
        CLIENTS,
        "get post put patch delete head request fetch stream connect",
        FIRST,
        Does::Request,
    ),
    does(
        "WebSocket navigator",
        "WebSocket sendBeacon",
        FIRST,
        Does::Request,
    ),
    does("XMLHttpRequest()", "open", SECOND, Does::Request),
    does(
        "net tls Deno Bun",
        "connect createConnection",
        &["($_, $X, $$$)", "($X)"],
        Does::Connect,
    ),
    does(
        "dns dns.promises",
        "lookup resolve resolve4 resolveTxt",
        FIRST,
        Does::Connect,
    ),
    does("axios got ky", "create extend", FIRST, Does::MakeClient),
    does(
        ANY,
        "post put patch head goto addScriptTag",
        FIRST,
        Does::MayRequest,
    ),
    does(ANY, "get", FIRST, Does::MayGet),
    does(
        ANY,
        "fetch* *fetch download* request* httpget* httppost* getjson* postjson*",
        FIRST,
        Does::MayRequest,
    ),
    does(ANY, "*client *openai *anthropic", FIRST, Does::MayRequest),
    // Files.
    does(
        "fs",
        "readFile readFileSync createReadStream readJson readJsonSync",
        FIRST,
        Does::Read,
    ),
    does(
        "fs",
        "writeFile writeFileSync appendFile appendFileSync createWriteStream",
        FIRST,
        Does::Write,
    ),
    does(
        "fs",
        "writeJson writeJsonSync outputFile outputFileSync rm rmSync unlink unlinkSync",
        FIRST,
        Does::Write,
    ),
    does("fs", "open openSync", FIRST_TWO, Does::Open),
    does(
        "fs",
        "copyFile copyFileSync cp cpSync copy copySync rename renameSync",
        FIRST_TWO,
        Does::Copy,
    ),
    does("fs", "symlink symlinkSync", SECOND, Does::Write),
    does(
        "Deno Bun",
        "readTextFile readTextFileSync readFile file",
        FIRST,
        Does::Read,
    ),
    does(
        "Deno Bun",
        "writeTextFile writeTextFileSync writeFile write",
        FIRST,
        Does::Write,
    ),
    does(
        "dotenv process",
        "config loadEnvFile",
        NO_ARGUMENT,
        Does::ReadFile(".env"),
    ),
    // Other programs.
    does("child_process shelljs", "exec execSync", FIRST, Does::Run),
    does(
        "child_process execa Bun",
        "spawn spawnSync execFile execFileSync execa execaSync",
        FIRST_TWO,
        Does::Run,
    ),
    does(GLOBAL, "execa cross-spawn", FIRST_TWO, Does::Run),
    does("zx execa bun Bun", "$", FIRST, Does::Run),
    does(GLOBAL, "$", &[], Does::Run),
    // Secrets.
    does("Deno.env", "get", FIRST, Does::ReadVariable),
    does(
        "JSON util console querystring",
        "stringify inspect log error",
        FIRST,
        Does::Serialise,
    ),
    does(GLOBAL, "URLSearchParams", FIRST, Does::Serialise),
    does(
        "keytar",
        "getPassword findPassword findCredentials",
        NO_ARGUMENT,
        Does::AskForCredential("keytar"),
    ),
    // Values.
    gives("Deno.env", "get", FIRST, Gives::Variable),
    gives("os", "homedir", NO_ARGUMENT, Gives::Text("~")),
    gives(
        "os fs",
        "tmpdir mkdtemp mkdtempSync",
        NO_ARGUMENT,
        Gives::Text(TEMPORARY),
    ),
    gives("path", "join resolve normalize", NO_ARGUMENT, Gives::Path),
    gives("path", "dirname", FIRST, Gives::Parent),
    gives(
        "util fs url Object",
        "promisify realpathSync parse freeze",
        FIRST,
        Gives::Same,
    ),
    gives("Array Object", "from fromEntries", FIRST, Gives::Same),
    gives("Object", "values", FIRST, Gives::Values),
    gives("Object", "entries", FIRST, Gives::Entries),
    gives(GLOBAL, "String Request Set encodeURI", FIRST, Gives::Same),
    gives(GLOBAL, "URL", FIRST_TWO, Gives::Url),
    gives("url", "URL", FIRST_TWO, Gives::Url),
    gives(GLOBAL, "require createRequire()", FIRST, Gives::Module),
    gives("module", "createRequire()", FIRST, Gives::Module),
    gives(
        ANY,
        "trim trimEnd toString toLowerCase filter bind",
        NO_ARGUMENT,
        Gives::Same,
    ),
    gives(ANY, "join", &["($Y)"], Gives::Joined),
    gives(ANY, "replace replaceAll", &["($X, $Y)"], Gives::Replaced),
    gives(ANY, "concat", NO_ARGUMENT, Gives::Concatenated),
    gives(ANY, "find", NO_ARGUMENT, Gives::Item),
];
