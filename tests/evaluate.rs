//! `evaluate`: the files that it reads, and the table that it writes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::{BINARY, Run, crownhead};

const HEADER: &str = "best,score,mate,proven,depth,nodes,pv,error";
const WIN: &str = "B:WK2:BK1,K14";
const OPENING: &str = "W:W17,22-32:B1-4,6-13";

fn evaluate(flags: &[&str], input: impl AsRef<[u8]>) -> Run {
    crownhead(&[&["evaluate", "-", "--nodes", "2000"], flags].concat(), input)
}

fn rows(input: impl AsRef<[u8]>) -> Vec<Value> {
    evaluate(&["--json"], input).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_row_is_what_a_fresh_engine_finds_whatever_came_before() {
    let fens = [OPENING, "B:W21-32:B1-12", WIN, OPENING, "W:WK6,19,20,24,31:B3,8,11,12,K26", OPENING].join("\n");
    let table = evaluate(&["--threads", "1"], &fens).success();
    assert_eq!(table, evaluate(&["--threads", "3"], &fens).success());
    let lines = Vec::from_iter(table.lines());
    assert_eq!((lines.len(), lines[0], lines[4], lines[6]), (7, &*format!("fen,{HEADER}"), lines[1], lines[1]));
    assert!(lines[3].starts_with(&format!("\"{WIN}\",14-18,,4,true,")), "{table}");

    let (row, answers) =
        (&rows(OPENING)[0], crownhead(&[], format!("position fen {OPENING}\ngo nodes 2000\n")).success());
    let last = answers.lines().rfind(|line| line.starts_with("info depth")).unwrap();
    assert!(
        last.contains(&format!(" score cp {} ", row["score"])) && last.ends_with(row["pv"].as_str().unwrap()),
        "{last}"
    );
    assert_eq!(row["proven"], false);
}

#[test]
fn a_table_is_read_as_spreadsheets_save_it() {
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let expected = rows(format!("name,FEN\nZoë,\"{WIN}\"\n"));
    assert_eq!(
        (&expected[0]["name"], &expected[0]["FEN"], &expected[0]["mate"]),
        (&json!("Zoë"), &json!(WIN), &json!(4))
    );
    for saved in [
        format!("\u{feff}name,FEN\r\nZoë,\"{WIN}\"\r\n,\r\n").into_bytes(),
        format!("sep=;\n\nname;FEN\nZoë;{WIN}").into_bytes(),
        format!("My problems,\nSaved on,1 May\n\nname,FEN\nZoë,\"{WIN}\"").into_bytes(),
        format!("name,FEN\rZoë,{WIN}\r").into_bytes(),
        utf16(&format!("name\tFEN\r\nZoë\t\"{WIN}\"\r\n")),
        [b"name;FEN\r\nZo\xeb;", WIN.as_bytes()].concat(),
    ] {
        assert_eq!(rows(&saved), expected, "{}", String::from_utf8_lossy(&saved));
    }
    for (saved, column) in [
        (format!("fen\n{WIN}\n"), "fen"),
        (format!("# mine\n\n[FEN \"{WIN}\"]\n"), "fen"),
        (format!("7,\"{WIN}\",\"two\nlines\"\n"), "fen"),
        (format!("{WIN}\t1-0\n"), "fen"),
        (format!("Nr;Stellung\n1;{WIN}\n"), "Stellung"),
    ] {
        let rows = rows(&saved);
        assert!(rows.len() == 1 && rows[0]["mate"] == 4 && rows[0][column].as_str().unwrap().contains(WIN), "{rows:?}");
    }
    assert!(evaluate(&[], format!("a,b\n\"{WIN}\",\"{WIN}\"")).failure(1).contains("several columns"));
    assert!(evaluate(&[], format!("fen,a\n\"{}", "x\n".repeat(1 << 20))).failure(1).contains("quote"));
    assert!(evaluate(&[], "").failure(1).contains("no positions"));
}

#[test]
fn a_bad_row_gets_its_error_and_a_finished_game_its_result() {
    let list = format!("B:W21:B1,99\nW:W5:BK1\n{OPENING}:H80\n11-15 22-18");
    let fields =
        |row: &Value| json!([row["best"], row["score"].is_null(), row["mate"], row["proven"], row["error"].is_null()]);
    assert_eq!(
        json!(Vec::from_iter(rows(&list).iter().map(fields))),
        json!([
            [null, true, null, null, false],
            [null, true, 0, true, true],
            [null, false, null, true, true],
            ["15x22", false, null, false, true]
        ])
    );
    assert!(evaluate(&[], list).failure(1).contains("1 of the 4 rows"));
    assert!(rows("fen,note\nB:W21,22:B1,2,fine")[0]["error"].as_str().unwrap().contains("needs quotes"));
}

#[test]
fn further_lines_get_columns_and_the_inputs_own_are_kept() {
    let table = evaluate(&["--lines", "2"], format!("score,fen\n7,\"{OPENING}\"\n8,B:WK8:BK4")).success();
    let lines = Vec::from_iter(table.lines());
    assert_eq!(lines[0], format!("score,fen,{HEADER},best2,score2,mate2,proven2,pv2"));
    assert!(lines[2].starts_with("8,B:WK8:BK4,4x11,,1,true,") && lines[2].ends_with("4x11,,,,,,"), "{table}");
    assert_eq!(rows(format!("score,fen\n7,\"{WIN}\""))[0]["input_score"], "7");
}

#[test]
fn no_cell_becomes_a_formula() {
    let table = evaluate(&[], "=head;fen\n=1+1;@SUM(A1)\n-1.5;W:WK2:BK1,K14\n -2+3;+x").stdout;
    let starts = ["'=head,fen,", "'=1+1,'@SUM(A1),", "-1.5,", "' -2+3,'+x,"];
    assert!(
        table.lines().count() == 4 && table.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{table}"
    );
}

#[test]
fn a_script_can_wait_for_each_row() {
    let mut child = Command::new(BINARY);
    let mut child = child
        .args(["evaluate", "-", "--depth", "2", "--json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for fen in [WIN, OPENING] {
        writeln!(input, "{fen}").unwrap();
        assert!(output.next().unwrap().unwrap().contains(fen));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
