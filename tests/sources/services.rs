//! What holds on all three services.

use crate::logs::{assert_refused, changes};
use crate::mock::{Mock, Reply, TOKEN, World};
use crate::{github, gitlab, readthedocs};

fn worlds() -> [World; 3] {
    [readthedocs::world(), github::world(), gitlab::world()]
}

fn cached(world: &World) -> Vec<std::path::PathBuf> {
    let entries = std::fs::read_dir(world.scratch.path("cache/downloaded-logs"));
    entries.into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn one_link_gives_a_diff_with_the_last_green_build_from_the_second_page() {
    for world in worlds() {
        let run = world.diff();
        assert_eq!(changes(&run.json()), ["quill 1.0 2.0"]);
        assert_eq!(run.json()["old"]["outcome"], "success");
        assert_eq!(run.json()["new"]["outcome"], "failure");
        let note = format!("note: comparing with {}, the last earlier build of ", world.green);
        assert!(run.stderr.starts_with(&note) && run.stderr.ends_with("that passed\n"), "{run:?}");
        let header = format!("{}{TOKEN}", world.authorisation);
        assert_eq!(world.mock.requests(&header), world.mock.requests("GET"));
    }
}

#[test]
fn a_link_gives_the_same_facts_as_its_file() {
    for world in worlds() {
        world.scratch.write("red.log", &world.red_log.1);
        let facts = |build| world.run(&["show", build, "--format", "json"]).json()["facts"].take();
        assert_eq!(facts(&world.red)[0]["value"], "2.0");
        assert_eq!(facts(&world.red), facts("red.log"));
    }
}

#[test]
fn a_redirect_to_another_origin_gets_no_token() {
    for world in worlds() {
        let (route, log) = &world.red_log;
        let storage = Mock::start();
        world.mock.on(route, Reply::redirect(&format!("{}/blob?stamp=velvet", storage.url)));
        storage.on("/blob?stamp=velvet", Reply::ok(log));
        let run = world.diff();
        assert_eq!(changes(&run.json()), ["quill 1.0 2.0"]);
        assert_eq!((storage.requests("GET").len(), storage.requests(TOKEN).len()), (1, 0));
        assert!(!format!("{run:?}").contains("velvet"));
    }
}

#[test]
fn each_refusal_has_its_own_message() {
    for world in worlds() {
        let variable = world.variables.1;
        for (reply, token, words) in [
            (Reply::status(401), "", ["wants a token", variable]),
            (Reply::status(403), "", ["wants a token", variable]),
            (Reply::status(401), TOKEN, ["rejects the token", variable]),
            (Reply::status(403), TOKEN, ["may not read this", variable]),
            (Reply::status(404), TOKEN, ["no such build or log", "check the link"]),
            (Reply::status(410), TOKEN, ["expired", "run that build again"]),
            (Reply::status(429).header("Retry-After", "900"), TOKEN, ["rate limit", "900 seconds"]),
            (Reply::status(429), "", ["rate limit", variable]),
            (Reply::ok("\n<!DOCTYPE html><title>Sign in</title>"), "", ["login page", variable]),
        ] {
            world.mock.on(world.red_log.0, reply);
            let run = world.run_with(&["show", &world.red], token);
            assert_refused(&run, &[&world.red, words[0], words[1]]);
            assert_eq!(cached(&world).len(), 0);
        }
    }
}

#[test]
fn a_passing_fault_is_retried() {
    for world in worlds() {
        let (route, log) = &world.red_log;
        let limited = Reply::status(429).header("Retry-After", "0");
        world.mock.in_turn(
            route,
            vec![limited, Reply::status(503), Reply::ok(log).cut(), Reply::ok(log)],
        );
        assert_eq!(changes(&world.diff().json()), ["quill 1.0 2.0"]);
        assert_eq!(world.mock.requests(route).len(), 4);
    }
}

#[test]
fn retries_end() {
    for world in worlds() {
        world.mock.on(world.red_log.0, Reply::status(429).header("Retry-After", "0"));
        assert_refused(&world.run(&["show", &world.red]), &["rate limit"]);
        assert_eq!(world.mock.requests(world.red_log.0).len(), 4);
    }
}

#[test]
fn a_cut_download_is_an_error_and_is_not_cached() {
    for world in worlds() {
        world.mock.on(world.red_log.0, Reply::ok(&world.red_log.1).cut());
        assert_refused(&world.run(&["show", &world.red]), &["cut short", "try again"]);
        assert_eq!(cached(&world).len(), 0);
    }
}

#[test]
fn a_download_obeys_max_size() {
    for world in worlds() {
        assert_refused(&world.run(&["show", &world.red, "--max-size", "20"]), &["--max-size"]);
    }
}

#[test]
fn a_finished_log_is_downloaded_once_unless_the_cache_is_off() {
    for world in worlds() {
        let downloads_after = |flags: &[&str]| {
            assert_eq!(world.run(&[&["show", &world.red], flags].concat()).code, 0);
            (world.mock.requests(world.red_log.0).len(), cached(&world).len())
        };
        assert_eq!(downloads_after(&["--no-cache"]), (1, 0));
        assert_eq!(downloads_after(&[]), (2, 1));
        assert_eq!(downloads_after(&[]), (2, 1));
        assert_eq!(downloads_after(&["--no-cache"]), (3, 1));
    }
}

#[cfg(unix)]
#[test]
fn the_cache_is_its_users_alone() {
    use std::os::unix::fs::PermissionsExt;
    let world = gitlab::world();
    world.run(&["show", &world.red]);
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let file = &cached(&world)[0];
    assert_eq!((mode(file), mode(file.parent().unwrap())), (0o600, 0o700));
}

#[test]
fn the_cache_drops_old_logs() {
    let world = gitlab::world();
    world.scratch.write("cache/downloaded-logs/old.log", "old");
    let old = std::fs::File::options().write(true).open(&cached(&world)[0]).unwrap();
    old.set_modified(std::time::UNIX_EPOCH).unwrap();
    world.run(&["show", &world.red]);
    assert_eq!(cached(&world).len(), 1);
    assert!(!cached(&world)[0].ends_with("old.log"));
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let world = gitlab::world();
    world.scratch.write("cache", "a file, where a folder is expected");
    assert_eq!(changes(&world.diff().json()), ["quill 1.0 2.0"]);
}

#[test]
fn history_reads_the_last_builds_of_the_series() {
    for world in worlds() {
        let history = world.run(&["history", &world.red, "--last", "3", "--format", "json"]).json();
        let builds = history["builds"].as_array().unwrap();
        let outcomes: Vec<_> = builds.iter().map(|build| &build["outcome"]).collect();
        assert_eq!(outcomes, ["success", "failure", "failure"]);
        assert_eq!(
            (&builds[0]["url"], &builds[2]["url"]),
            (&world.green.into(), &world.red.into())
        );
        assert_eq!(history["suspects"][0]["name"], "quill");
    }
}

#[test]
fn a_host_with_a_similar_path_gets_no_token() {
    for world in worlds() {
        let stranger = Mock::start();
        let link = world.red.replace(&world.mock.url, &stranger.url);
        assert_refused(&world.run(&["show", &link]), &["404"]);
        assert_eq!((stranger.requests("GET").len(), stranger.requests(TOKEN).len()), (1, 0));
    }
}
