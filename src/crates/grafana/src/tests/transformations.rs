use lookout_data::{Column, ColumnKind, Context, Frame, Value, transform};

use super::*;

/// `host,Value|a,1|b,2`, with a `|` between rows.
fn table(written: &str) -> Frame {
    let rows: Vec<Vec<&str>> = written.split('|').map(|row| row.split(',').collect()).collect();
    let column = |(index, name): (usize, &&str)| {
        let kind = match *name {
            "Time" => ColumnKind::Time,
            name if name.starts_with("Value") => ColumnKind::Number,
            _ => ColumnKind::Text,
        };
        let cell = |row: &Vec<&str>| match Value::from(row[index]) {
            cell if kind == ColumnKind::Text => cell,
            cell => cell.number().into(),
        };
        Column::new(name, kind, rows[1..].iter().map(cell).collect())
    };
    rows[0].iter().enumerate().map(column).collect::<Vec<_>>().into()
}

fn written(table: &Frame) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        table.columns.iter().map(cell).collect::<Vec<_>>().join(",")
    };
    let rows = (0..table.rows()).map(|row| line(&|column| column.get(row).to_string()));
    std::iter::once(line(&|column| column.name.clone())).chain(rows).collect::<Vec<_>>().join("|")
}

fn transformed(id: &str, options: Json, tables: &[Frame]) -> String {
    after(json!([{ "id": id, "options": options }]), tables)
}

fn series() -> [Frame; 2] {
    [("in", "A", [0.0, 1.0], [2.0, 4.0]), ("out", "B", [1.0, 2.0], [10.0, 30.0])].map(
        |(name, query, times, values)| {
            let labels = [("way".to_owned(), name.to_owned())].into_iter().collect();
            let mut values = Column::of_floats(name, ColumnKind::Number, values.into());
            values.labels = labels;
            let mut series = Frame::series(times.into(), values);
            series.columns.iter_mut().for_each(|column| column.query = query.into());
            series
        },
    )
}

#[test]
fn tables_join_by_a_column() {
    let tables =
        [table("job,host,Value #A|x,b,1|x,a,2|y,a,3"), table("host,job,Value #B|a,z,20|c,z,30")];
    let head = "host,job 1,Value #A,job 2,Value #B";
    for (mode, rows) in [
        ("outer", "b,x,1,,|a,y,3,z,20|c,,,z,30"),
        ("inner", "a,x,2,z,20|a,y,3,z,20"),
        ("outerTabular", "a,x,2,z,20|a,y,3,z,20|b,x,1,,|c,,,z,30"),
    ] {
        let options = json!({ "byField": "host", "mode": mode });
        assert_eq!(transformed("joinByField", options, &tables), format!("{head}|{rows}"));
    }
}

#[test]
fn series_are_reshaped() {
    let binary = json!({ "left": { "matcher": { "id": "byName", "options": "out" } }, "operator": "/", "right": "in" });
    let halved = json!({ "left": { "matcher": { "id": "byType", "options": "number" } }, "operator": "/", "right": { "fixed": "2" } });
    for (id, options, expected) in [
        ("seriesToColumns", json!({}), "Time,in,out|0,2,|1,4,10|2,,30"),
        ("merge", json!({}), "Time,in,out|0,2,|1,4,10|2,,30"),
        ("seriesToRows", json!({}), "Time,Metric,Value|2,out,30|1,in,4|1,out,10|0,in,2"),
        ("prepareTimeSeries", json!({ "format": "wide" }), "Time,in,out|0,2,|1,4,10|2,,30"),
        ("prepareTimeSeries", json!({ "format": "multi" }), "Time,in|0,2|1,4 Time,out|1,10|2,30"),
        (
            "prepareTimeSeries",
            json!({ "format": "long" }),
            "Time,Value,way|0,2,in|1,4,in|1,10,out|2,30,out",
        ),
        ("filterByRefId", json!({ "include": "B" }), "Time,out|1,10|2,30"),
        (
            "reduce",
            json!({ "reducers": ["lastNotNull", "sum"] }),
            "Field,Last *,Total|in,4,6|out,30,40",
        ),
        ("reduce", json!({ "labelsToFields": true }), "Field,way,Max|in,in,4|out,out,30"),
        ("reduce", json!({ "mode": "reduceFields", "reducers": ["mean"] }), "in|3 out|20"),
        (
            "labelsToFields",
            json!({}),
            "Time,Value,way|0,2,in|1,4,in Time,Value,way|1,10,out|2,30,out",
        ),
        ("labelsToFields", json!({ "valueLabel": "way" }), "Time,in|0,2|1,4 Time,out|1,10|2,30"),
        ("calculateField", json!({}), "Time,in,out,Total|0,2,,2|1,4,10,14|2,,30,30"),
        (
            "calculateField",
            json!({ "reduce": { "reducer": "mean" }, "alias": "Both", "replaceFields": true }),
            "Time,Both|0,2|1,7|2,30",
        ),
        (
            "calculateField",
            json!({ "mode": "binary", "binary": binary, "replaceFields": true }),
            "Time,out / in|0,|1,2.5|2,",
        ),
        (
            "calculateField",
            json!({ "mode": "binary", "binary": { "left": "in", "operator": "*", "right": { "fixed": "8" } }, "replaceFields": true }),
            "Time,in * 8|0,16|1,32 ",
        ),
        (
            "calculateField",
            json!({ "mode": "binary", "binary": halved, "replaceFields": true }),
            "Time,in / 2|0,1|1,2 Time,out / 2|1,5|2,15",
        ),
        (
            "calculateField",
            json!({ "mode": "cumulativeFunctions", "cumulative": { "field": "out", "reducer": "sum" }, "replaceFields": true }),
            "Time,cumulative sum(out)|0,0|1,10|2,40",
        ),
        (
            "calculateField",
            json!({ "mode": "windowFunctions", "window": { "windowSize": 0.5 }, "replaceFields": true }),
            "Time,trailing moving mean|0,2|1,3|2,4",
        ),
    ] {
        assert_eq!(transformed(id, options, &series()), expected, "{id}");
    }
}

#[test]
fn a_table_is_reshaped() {
    let tables = [table("host,zone,Value|a,n,9|b,s,|c,n,100")];
    let test = |column, id, options| json!({ "fieldName": column, "config": { "id": id, "options": options } });
    let filter =
        |kind, which, tests: &[Json]| json!({ "type": kind, "match": which, "filters": tests });
    let (large, north) = (
        test("Value", "greater", json!({ "value": 9 })),
        test("zone", "equal", json!({ "value": "n" })),
    );
    let organize = json!({
        "excludeByName": { "zone": true, "host": false },
        "indexByName": { "host": 1, "Value": 0 },
        "renameByName": { "Value": "Load", "host": "" },
    });
    let group = json!({ "fields": {
        "zone": { "operation": "groupby" },
        "Value": { "operation": "aggregate", "aggregations": ["sum"] },
        "host": { "operation": "aggregate", "aggregations": ["count", "last"] },
    } });
    for (id, options, expected) in [
        ("organize", organize, "Load,host|9,a|,b|100,c"),
        (
            "renameByRegex",
            json!({ "regex": "(.)o.*", "renamePattern": "$1!" }),
            "h!,z!,Value|a,n,9|b,s,|c,n,100",
        ),
        (
            "filterFieldsByName",
            json!({ "include": { "names": ["host"], "pattern": "V.*" } }),
            "host,Value|a,9|b,|c,100",
        ),
        (
            "sortBy",
            json!({ "sort": [{ "field": "Value", "desc": true }] }),
            "host,zone,Value|c,n,100|a,n,9|b,s,",
        ),
        ("calculateField", json!({ "mode": "index", "replaceFields": true }), "Row|0|1|2"),
        (
            "calculateField",
            json!({ "mode": "binary", "binary": { "left": "Value", "right": "gone" } }),
            "host,zone,Value|a,n,9|b,s,|c,n,100",
        ),
        ("filterByValue", json!({ "filters": [north] }), "host,zone,Value|a,n,9|c,n,100"),
        ("limit", json!({ "limitField": "1" }), "host,zone,Value|a,n,9"),
        ("limit", json!({ "limitField": -1 }), "host,zone,Value|c,n,100"),
        ("groupBy", group, "zone,host (count),host (last),Value (sum)|n,2,c,109|s,1,b,"),
        (
            "filterByValue",
            filter("include", "all", &[large.clone(), north.clone()]),
            "host,zone,Value|c,n,100",
        ),
        ("filterByValue", filter("exclude", "any", &[large, north]), "host,zone,Value|b,s,"),
        (
            "filterByValue",
            filter("include", "any", &[test("Value", "isNull", json!({}))]),
            "host,zone,Value|b,s,",
        ),
        (
            "filterByValue",
            filter("include", "any", &[test("Value", "range", json!({ "from": 0, "to": 100 }))]),
            "host,zone,Value|a,n,9",
        ),
        (
            "filterByValue",
            filter("include", "any", &[test("zone", "notSubstring", json!({ "value": "N" }))]),
            "host,zone,Value|b,s,",
        ),
    ] {
        assert_eq!(transformed(id, options, &tables), expected, "{id}");
    }
}

fn after(steps: Json, tables: &[Frame]) -> String {
    let content = content("table", json!({ "transformations": steps }));
    let mut context = Context { offset: &|_| 0, notes: &mut Vec::new() };
    let tables = transform(tables.to_vec(), &content.transforms, &mut context);
    tables.iter().map(written).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_column_still_goes_by_its_first_name() {
    let tables = [table("Time,host,Value #A|1,a,2"), table("Time,host,Value #B|1,a,3")];
    let steps = json!([
        { "id": "joinByField", "options": { "byField": "host" } },
        { "id": "organize", "options": { "excludeByName": { "Time": true }, "renameByName": { "Value #A": "CPU" } } },
        { "id": "calculateField", "options": { "reduce": { "include": ["Value #A", "Value #B"] } } },
    ]);
    assert_eq!(after(steps, &tables), "host,CPU,Value #B,Total|a,2,3,5");
}

#[test]
fn a_step_can_be_for_one_query() {
    let steps =
        json!([{ "id": "reduce", "options": {}, "filter": { "id": "byRefId", "options": "A" } }]);
    assert_eq!(after(steps, &series()), "Field,Max|in,4 Time,out|1,10|2,30");
}

#[test]
fn a_trailing_mean_recovers_from_an_infinity() {
    let window =
        json!({ "field": "Value", "reducer": "mean", "windowSize": 2, "windowSizeMode": "fixed" });
    let options = json!({ "mode": "windowFunctions", "window": window, "alias": "Mean", "replaceFields": true });
    let tables = [table("Value|1|+Inf|2|4")];
    assert_eq!(transformed("calculateField", options, &tables), "Mean|1|+Inf|+Inf|3");
}

#[test]
fn a_group_by_a_column_that_is_not_there_says_so() {
    let options = json!({ "fields": { "Host": { "operation": "groupby" } } });
    let content =
        content("table", json!({ "transformations": [{ "id": "groupBy", "options": options }] }));
    let mut context = Context { offset: &|_| 0, notes: &mut Vec::new() };
    transform(vec![table("host,Value|a,1")], &content.transforms, &mut context);
    let note = "A transformation names the field \"Host\", and there is none. The fields are: host, Value.";
    assert_eq!(*context.notes, [note]);
}

#[test]
fn each_series_becomes_a_row_with_the_figure_that_its_query_asks_for() {
    let steps = json!([{ "id": "timeSeriesTable", "options": { "B": { "stat": "mean" } } }, { "id": "merge" }]);
    assert_eq!(after(steps, &series()), "way,Trend #A,Trend #B|in,4,|out,,20");
}

#[test]
fn fields_are_extracted_from_json_pairs_and_patterns() {
    let lines = |texts: [&str; 2]| {
        let lines = Column::new("Line", ColumnKind::Text, texts.map(Value::from).into());
        [Frame::from(vec![Column::of_times([1.0, 2.0].into()), lines])]
    };
    let (json, pairs) =
        (lines([r#"{"a": {"b": [7]}, "Line": 1}"#, "cut off"]), lines(["n=1 m=x", "m=y"]));
    let extracted = |mut options: Json, tables: &[Frame]| {
        (options["source"], options["replace"]) = ("Line".into(), true.into());
        transformed("extractFields", options, tables)
    };
    assert_eq!(extracted(json!({ "keepTime": true }), &pairs), "Time,n,m|1,1,x|2,,y");
    assert_eq!(
        extracted(json!({ "format": "regexp", "regExp": "/m=(?<letter>.)/" }), &pairs),
        "letter|x|y"
    );
    let paths =
        json!([{ "path": "a.b[0]", "alias": "first" }, { "path": "Line" }, { "path": "x" }]);
    assert_eq!(
        extracted(json!({ "format": "json", "jsonPaths": paths }), &json),
        "first,Line,x|7,1,Not Found|,,"
    );
    assert!(
        transformed("extractFields", json!({ "source": "Line" }), &json)
            .starts_with("Time,Line,a,Line 1|")
    );
}

#[test]
fn one_query_gives_the_maximum_of_another_and_is_not_shown() {
    let options =
        json!({ "configRefId": "B", "mappings": [{ "fieldName": "out", "handlerKey": "max" }] });
    let keys = json!({
        "transformations": [{ "id": "configFromData", "options": options }],
        "fieldConfig": { "defaults": { "min": 1, "max": 5 } },
    });
    let (content, mut notes) = (content("gauge", keys), Vec::new());
    let mut shown = |frames: &[Frame]| {
        let frames = transform(
            frames.into(),
            &content.transforms,
            &mut Context { offset: &|_| 0, notes: &mut notes },
        );
        let styles = frames.iter().map(|series| content.style_of(series.values()));
        Vec::from_iter(styles.map(|style| (style.min, style.max)))
    };
    assert_eq!(shown(&series()), [(Some(1.0), Some(30.0))]);
    assert_eq!(shown(&series()[..1]), [(Some(1.0), Some(5.0))]);
    assert_eq!(notes, ["Query B has no value for the ends of the scale."]);
}
