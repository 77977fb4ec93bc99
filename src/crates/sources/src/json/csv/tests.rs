use super::*;

fn read(text: &str) -> String {
    records(text)
        .map_or_else(|error| error.to_string(), |(json, notes)| json.to_string() + &notes.concat())
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    for text in [
        "name,amount\na,10.5\nb,1250\n",
        "\u{feff}name,amount\r\na,10.5\r\n\r\n,\r\nb,1250",
        "name\tamount\na\t10.5\nb\t1250",
        "sep=;\nname;amount\na;10,5\nb;1.250\n",
        "Sales report\n\nname,amount\n\"a\", 10.5\nb,\"1250\"\n",
        "Sales, by name;;\n;;\nname;amount;\na;10.5;\nb;1250;\n",
        "Sales, March, 2026\nname,amount\na,10.5\nb,1250\n",
        "name,amount\na,10.5\nb,1250\n\nSource: ONS,\nAll figures are provisional\n",
    ] {
        assert_eq!(
            read(text),
            r#"[{"name":"a","amount":10.5},{"name":"b","amount":1250}]"#,
            "{text}"
        );
    }
}

#[test]
fn cells_and_names_keep_what_they_say() {
    assert_eq!(read("n\n1\n2"), r#"[{"n":1},{"n":2}]"#);
    assert_eq!(read("a,b\n"), "[]");
    assert_eq!(read(",id,id\n1,007,1e5"), r#"[{"1":1,"id":"007","id 3":"1e5"}]"#);
    assert_eq!(read("a,b,c\nx,1\ny,2"), r#"[{"a":"x","b":1,"c":null},{"a":"y","b":2,"c":null}]"#);
    assert_eq!(
        read("By year\nregion;2025\n\"x;\ny\";1,250"),
        r#"[{"region":"x;\ny","2025":"1,250"}]"#
    );
}

#[test]
fn no_record_is_taken_for_the_names() {
    for (text, count) in [
        ("name,state\na,open,\nb,paid,", 2),
        ("name,state,note\na,open\nb,paid\nc,open", 3),
        ("name,amount,note\na,2000\nb,5", 2),
        ("name,amount\na,\nb,5\nc,6", 3),
        ("name,amount\na,n/a\nb,5\nc,6", 3),
        ("Host name,Load avg\nweb,n/a\ndb,2\ncache,3", 3),
        ("title,closed\nTypo,2026-01-03\nBug: crash,\nBug: no login,", 3),
        ("name,n\r\na,1\r\n,\r\nSource: ONS,\r\n", 1),
        ("item,note,n\n27\" monitor,\"one\ntwo\",1\nmouse,\"a \"\"b\nc\",2", 2),
        ("name,amount\nRe: hello,\nb,5\nNew York City,", 3),
    ] {
        assert_eq!(records(text).unwrap().0.as_array().unwrap().len(), count, "{text}");
    }
    assert_eq!(read("price;units\n10,5;1.250"), r#"[{"price":10.5,"units":1250}]"#);
}

#[test]
fn what_would_give_a_wrong_figure_says_why() {
    assert!(read("name,amount\na,1\nb,1,250\nc,3").starts_with("Line 3 of the CSV has more cells"));
    assert!(read("name,amount\na,10,5\nb,20,5").starts_with("Line 2 of the CSV has more cells"));
    assert!(read("a,1\nb,2").contains("no line that names"));
    assert!(read("name,n\na,1\nTotal,1").contains("looks like a total"));
    for total in ["Grand Total", "Totals:", ""] {
        assert!(read(&format!("name,n\na,1\n{total},1")).contains("looks like a total"), "{total}");
    }
    assert!(
        read("name\tn\n\"Big shop\t1\nb\t2\nc\t3").contains("line 2 of the CSV is never closed")
    );
    assert!(read("name;units\na;1.250\nb;980").contains("read with a decimal point"));
    for rows in ["a,1\nTotal,1\nSource: ONS", "Insgesamt,1\na,1", "a,1\n,Total\nb,2"] {
        assert!(read(&format!("name,n\n{rows}")).contains("looks like a total"), "{rows}");
    }
    assert!(read("name,n\n\"a,1\nb,2\n\"c\",3\nd,4").contains("line 2 of the CSV is never closed"));
    assert!(read("Error: query timed out").ends_with("says: Error: query timed out"));
    assert!(read("n\0a\0").contains("UTF-16"));
    for title in ["Sales, March", "Sales report, March"] {
        assert!(read(&format!("{title}\nname,amount\na,1")).contains("is taken for the names"));
    }
    assert_eq!(records("\n\n"), Err(FetchError::Blank));
}

#[test]
fn a_list_in_one_cell_changes_no_other_column() {
    assert!(read("amount,sizes\n\"1,250\",\"8,10\"").contains(r#""amount":"1,250""#));
    let weights = read("weight,tags\n1.250,\"1,2\"");
    assert!(weights.contains(r#""weight":1.250"#) && weights.contains("with a decimal point"));
}
