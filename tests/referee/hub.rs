//! Players that speak only Hub.

use super::support::{Folder, assert_has, mock, standing};
use crate::common::{self, BINARY};

#[test]
fn an_engine_plays_the_same_games_in_hub_as_in_uci() {
    let folder = Folder::new();
    let flags = "--games 4 --option Hash=1 --limit-a depth=4 --limit-b nodes=200";
    let hub = format!("\"{BINARY}\" hub");
    let [in_uci, in_hub] = [BINARY, &hub].map(|player| folder.json(&[player; 2], flags));
    assert_eq!(standing(&in_hub), standing(&in_uci));
    for key in ["name", "moves", "depth", "forfeits"] {
        assert_eq!([&in_hub["a"][key], &in_hub["b"][key]], [&in_uci["a"][key], &in_uci["b"][key]], "{key}");
    }
    assert_has(&folder.run(&[&hub, BINARY], "--option-a Hash=lots").failure(1), "cannot set its options: Hash takes");
}

#[test]
fn an_engine_that_ignores_or_exits_at_other_greetings_is_recognised() {
    for strict in ["", "strict=1"] {
        let folder = Folder::new();
        folder.write("openings.txt", "B:W18,26,K29:BK1,11,14 14x23x30");
        let player = mock(&format!("dialect=hub log=a.log {strict}"));
        let mut command = folder.command(&[&player, &mock("")], "--openings openings.txt --tc 40/600+0.5 --pdn m.pdn");
        assert_has(&common::run(command.args(["--option-a", "Skill Level=3"]), "").success(), "Mock 2 against Mock");
        assert_eq!(folder.tags("m.pdn", "Termination"), ["normal"; 2]);
        assert_has(&folder.read("m.pdn"), "{+0.25/7 ");
        let log = folder.read("a.log");
        assert_has(&log, "set-param name=variant value=english\nset-param name=skill-level value=3\ninit\nnew-game\n");
        assert_has(
            &log,
            "pos pos=WeeeBeebeeeeeeebeeeweeweeeeeeeeeW moves=\"14x30x18x26\"\nlevel moves=40 time=599.500 inc=0.500\ngo think\n",
        );
    }
}

#[test]
fn a_fault_in_hub_loses_one_game() {
    let folder = Folder::new();
    let player = mock("dialect=hub strict=1 log=a.log fault=illegal once=marker");
    folder.json(&[&player, &mock("")], "--games 2 --movetime 250 --pdn m.pdn");
    assert_eq!(folder.tags("m.pdn", "Termination"), ["illegal move", "normal"]);
    assert_has(&folder.read("a.log"), "level move-time=0.250\n");
    // Its dialect is known when it starts again.
    assert_has(&folder.read("a.log"), "go think\nhub\n");
}
