//! Finds the index that the user's pip or uv is set up to use, and its credentials.

use std::env;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use url::Url;

use super::{Error, Index};
use crate::source::http;
use crate::text::pattern;

const PUBLIC: &str = "https://pypi.org/simple";

/// An index's URL, and the name that uv knows it by.
struct Setting {
    name: Option<String>,
    url: String,
}

impl Index {
    /// The index that pip's or uv's variables name.
    pub fn in_variables() -> Option<Result<Index, Error>> {
        let mut values = ["PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"].into_iter();
        let value = values.find_map(|name| env::var(name).ok().filter(|url| !url.is_empty()))?;
        let setting = match pattern!("^([A-Za-z0-9_.-]+)=(.*)").captures(&value) {
            Some(named) => Setting { name: Some(named[1].to_owned()), url: named[2].to_owned() },
            None => Setting { name: None, url: value },
        };
        Some(setting.index())
    }

    /// That of the variables, the current folder, pip's files or uv's, in this order, or else PyPI.
    pub fn configured() -> Result<Index, Error> {
        Index::in_variables().unwrap_or_else(|| {
            let shared = config_folders().map(|folder| folder.join("uv/uv.toml"));
            let setting =
                (["uv.toml", "pyproject.toml"].map(Path::new).into_iter().find_map(of_uv))
                    .or_else(|| pip_files().iter().find_map(|file| of_pip(file)))
                    .or_else(|| shared.into_iter().find_map(|file| of_uv(&file)));
            setting.map_or_else(|| Index::new(PUBLIC), Setting::index)
        })
    }
}

impl Setting {
    /// uv takes a named index's credentials from `UV_INDEX_NAME_USERNAME` and `…_PASSWORD`.
    fn index(self) -> Result<Index, Error> {
        let mut index = Index::new(&self.url)?;
        let Some(name) = self.name else { return Ok(index) };
        let name = name.to_ascii_uppercase().replace(['-', '.'], "_");
        let [user, password] =
            ["USERNAME", "PASSWORD"].map(|part| env::var(format!("UV_INDEX_{name}_{part}")).ok());
        if user.is_some() || password.is_some() {
            http::log_in(&mut index.url, &user.unwrap_or_default(), &password.unwrap_or_default());
        }
        Ok(index)
    }
}

/// As pip and uv do, it falls back on the `default` entry.
pub fn with_netrc(url: Url) -> Url {
    let host = url.host_str().unwrap_or_default().to_owned();
    http::with_netrc(http::with_netrc(url, &host), "default")
}

fn of_uv(file: &Path) -> Option<Setting> {
    let table: toml::Value = toml::from_str(&read_to_string(file).ok()?).ok()?;
    let table = if file.ends_with("uv.toml") { &table } else { table.get("tool")?.get("uv")? };
    let text = |table: &toml::Value, key| Some(table.get(key)?.as_str()?.to_owned());
    let mut indexes = table.get("index").and_then(toml::Value::as_array).into_iter().flatten();
    match indexes.find(|index| index.get("default").and_then(toml::Value::as_bool) == Some(true)) {
        Some(index) => Some(Setting { name: text(index, "name"), url: text(index, "url")? }),
        None => {
            let url = text(table, "index-url").or_else(|| text(table.get("pip")?, "index-url"))?;
            Some(Setting { name: None, url })
        }
    }
}

fn of_pip(file: &Path) -> Option<Setting> {
    let mut ini = configparser::ini::Ini::new();
    // A password may hold `#` or `;`, and pip's files have no comments within a line.
    ini.set_inline_comment_symbols(Some(&[]));
    ini.set_multiline(true);
    ini.load(file).ok()?;
    let keys =
        ["install", "global"].map(|section| [(section, "index-url"), (section, "index_url")]);
    let url = keys.as_flattened().iter().find_map(|(section, key)| ini.get(section, key))?;
    Some(Setting { name: None, url })
}

/// The one that overrides the others comes first.
fn pip_files() -> Vec<PathBuf> {
    let name = if cfg!(windows) { "pip.ini" } else { "pip.conf" };
    let chosen = env::var_os("PIP_CONFIG_FILE").map(PathBuf::from);
    if chosen.as_ref().is_some_and(|file| file.ends_with("/dev/null") || file.ends_with("nul")) {
        return Vec::new();
    }
    let environment = env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    let users = dirs::config_dir().into_iter().chain(xdg_config()).map(|it| it.join("pip"));
    let folders = (environment.into_iter().chain(users))
        .chain(dirs::home_dir().map(|home| home.join(".pip")))
        .chain(["/etc", "/etc/xdg/pip"].map(PathBuf::from));
    chosen.into_iter().chain(folders.map(|folder| folder.join(name))).collect()
}

fn config_folders() -> impl Iterator<Item = PathBuf> {
    xdg_config().into_iter().chain(dirs::config_dir()).chain([PathBuf::from("/etc")])
}

/// pip and uv look here on macOS too.
fn xdg_config() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    chosen.or_else(|| Some(dirs::home_dir()?.join(".config")))
}
