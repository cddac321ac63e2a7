//! A pasted address → the service and build that it names.
//!
//! The host decides, never the path alone: any server can copy a path, and would get the token.

use anyhow::{Context, Result, bail};
use url::Url;

use super::api::{Access, Api, Service, under};
use super::github::{self, Linked, Repository};
use super::{gitlab, readthedocs};

const ANY_SERVER: Service = Service {
    name: "the server",
    variables: &[],
    authorisation: ("", ""),
    headers: &[],
    token_needs: "",
};

pub enum Link {
    ReadTheDocs { api: Api, id: u64 },
    GitHub { api: Api, repository: Repository, target: Linked },
    GitLab { api: Api, project: String, id: u64 },
    Plain { api: Api, log: Url },
}

type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The server of a service that an address is on.
struct Site<'a> {
    web: Url,
    /// The address's path under `web`.
    path: Vec<&'a str>,
    /// The variable that names another server as the one that the user's token is for.
    displaced_by: Option<&'static str>,
}

pub fn recognise(url: &Url, environment: Environment) -> Result<Link> {
    for service in [read_the_docs, git_hub, git_lab] {
        if let Some(link) = service(url, environment)? {
            return Ok(link);
        }
    }
    Ok(plain(url))
}

fn read_the_docs(url: &Url, environment: Environment) -> Result<Option<Link>> {
    let public = ["app.readthedocs.org", "app.readthedocs.com"];
    let Some(site) = Site::of(url, &public, "BUILDDRIFT_READTHEDOCS_URL", environment)? else {
        return Ok(None);
    };
    let id = match site.path[..] {
        ["projects", _, "builds", id] | ["builds", _, id] | ["api", "v2", "build", id] => {
            id.trim_end_matches(".txt").parse().ok()
        }
        ["projects", _] | ["projects", _, "builds"] => {
            bail!("this is a project's page; open one of its builds and copy that link")
        }
        _ => None,
    };
    let root = under(&site.web, &["api"]);
    Ok(id.map(|id| Link::ReadTheDocs {
        api: site.api(&readthedocs::SERVICE, root, environment),
        id,
    }))
}

fn git_hub(url: &Url, environment: Environment) -> Result<Option<Link>> {
    let Some(site) = Site::of(url, &["github.com"], "GITHUB_SERVER_URL", environment)? else {
        return Ok(None);
    };
    // `gh api` and webhooks give the API's addresses.
    let path = match &site.path[..] {
        ["api", "v3", "repos", path @ ..] => path,
        ["repos", path @ ..] if url.host_str().is_some_and(|host| host.starts_with("api.")) => path,
        path => path,
    };
    let [owner, name, rest @ ..] = path else { return Ok(None) };
    let check_run = url.query_pairs().find(|(key, _)| key == "check_run_id");
    let run = |id: &str, attempt| Some(Linked::Run { id: id.parse().ok()?, attempt });
    let target = match (rest, check_run) {
        (
            ["actions", "runs", _, "job", id, ..]
            | ["actions", "jobs", id, ..]
            | ["runs", id]
            | ["commit", _, "checks", id, ..],
            _,
        ) => id.parse().ok().map(Linked::Job),
        (["actions", "runs", id, "attempts", attempt, ..], _) => run(id, attempt.parse().ok()),
        (_, Some((_, id))) => id.parse().ok().map(Linked::Job),
        // In the older `/jobs/<number>`, the number is not one that the API knows.
        (["actions", "runs", id, ..], _) => run(id, None),
        ([] | ["actions" | "pull" | "commit", ..], _) => {
            bail!("this page is not a run or a job; open the failed job and copy that link")
        }
        _ => None,
    };
    let root = match address("GITHUB_API_URL", environment)? {
        Some(stated) if site.displaced_by.is_none() => stated,
        _ => github_api(&site.web),
    };
    let repository = Repository { owner: (*owner).to_owned(), name: (*name).to_owned() };
    let service =
        if cloud_host(&site.web).is_some() { &github::SERVICE } else { &github::ENTERPRISE_SERVER };
    let api = site.api(service, root, environment);
    Ok(target.map(|target| Link::GitHub { api, repository, target }))
}

/// The host, if GitHub itself runs it.
fn cloud_host(web: &Url) -> Option<&str> {
    web.host_str().filter(|host| *host == "github.com" || host.ends_with(".ghe.com"))
}

fn github_api(web: &Url) -> Url {
    let cloud = cloud_host(web).and_then(|host| Url::parse(&format!("https://api.{host}")).ok());
    cloud.unwrap_or_else(|| under(web, &["api", "v3"]))
}

fn git_lab(url: &Url, environment: Environment) -> Result<Option<Link>> {
    let Some(site) = Site::of(url, &["gitlab.com"], "CI_SERVER_URL", environment)? else {
        return Ok(None);
    };
    let Some(dash) = site.path.iter().position(|part| *part == "-") else { return Ok(None) };
    let id = match site.path[dash + 1..] {
        ["jobs", id] | ["jobs", id, "raw" | "viewer"] => id.parse().ok(),
        ["pipelines" | "merge_requests", ..] => {
            bail!("this page is not a job; open the failed job and copy that link")
        }
        _ => None,
    };
    let project = site.path[..dash].join("/");
    let api = site.api(&gitlab::SERVICE, under(&site.web, &["api", "v4"]), environment);
    Ok(id.map(|id| Link::GitLab { api, project, id }))
}

fn plain(url: &Url) -> Link {
    let advice = if url.path().contains("/-/jobs/") {
        "for your own GitLab, set CI_SERVER_URL to its address"
    } else if url.path().contains("/actions/runs/") {
        "for your own GitHub, set GITHUB_SERVER_URL to its address"
    } else {
        "link the raw log, with any login in .netrc or as `user:token@` before the host, or download it"
    };
    let access = Access::Anonymous(advice.to_owned());
    let api = Api { service: &ANY_SERVER, web: url.clone(), root: url.clone(), access };
    Link::Plain { api, log: jenkins_console(url).unwrap_or_else(|| url.clone()) }
}

fn jenkins_console(url: &Url) -> Option<Url> {
    let mut path = segments(url);
    path.pop_if(|page| matches!(*page, "console" | "consoleFull" | "pipeline-console"));
    let [.., "job", _, build] = path[..] else { return None };
    let is_permalink = build.starts_with("last") && build.ends_with("Build");
    (is_permalink || build.parse::<u64>().is_ok()).then(|| {
        let mut console = url.clone();
        console.set_path(&format!("{}/consoleText", path.join("/")));
        console
    })
}

impl<'a> Site<'a> {
    /// `variable` names the user's own server. `public` are the hosts of the service itself.
    fn of(
        url: &'a Url,
        public: &[&str],
        variable: &'static str,
        environment: Environment,
    ) -> Result<Option<Self>> {
        let own = address(variable, environment)?;
        let path = segments(url);
        if let Some(web) = own.as_ref().filter(|own| own.origin() == url.origin())
            && path.starts_with(&segments(web))
        {
            let path = path[segments(web).len()..].to_vec();
            return Ok(Some(Site { web: web.clone(), path, displaced_by: None }));
        }
        let public_host = |url: &Url| {
            let host = url.host_str()?;
            public.iter().find(|public| url.port().is_none() && bare(public) == bare(host))
        };
        let Some(host) = public_host(url) else { return Ok(None) };
        let displaced_by = own.filter(|own| public_host(own) != Some(host)).and(Some(variable));
        Ok(Some(Site { web: Url::parse(&format!("https://{host}"))?, path, displaced_by }))
    }

    fn api(&self, service: &'static Service, root: Url, environment: Environment) -> Api {
        let token = service.variables.iter().find_map(|variable| {
            Some(Access::Token { variable, value: setting(variable, environment)? })
        });
        let advice = service.advice(&service.variables.join(" or "));
        let access = match self.displaced_by {
            Some(variable) => Access::Anonymous(format!(
                "unset {variable}, which keeps tokens for the server that it names, and {advice}"
            )),
            None => token.unwrap_or(Access::Anonymous(advice)),
        };
        Api { service, web: self.web.clone(), root, access }
    }
}

fn bare(host: &str) -> &str {
    crate::text::after_any(host, &["www.", "app.", "api."]).unwrap_or(host)
}

fn segments(url: &Url) -> Vec<&str> {
    url.path().split('/').filter(|part| !part.is_empty()).collect()
}

fn setting(variable: &str, environment: Environment) -> Option<String> {
    environment(variable).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn address(variable: &str, environment: Environment) -> Result<Option<Url>> {
    let parsed = setting(variable, environment).map(|value| {
        let url = if super::is_url(&value) { Url::parse(&value).ok() } else { None };
        url.with_context(|| format!("{variable} is not an address; start it with https://"))
    });
    parsed.transpose()
}

#[cfg(test)]
mod tests;
