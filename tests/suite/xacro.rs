use std::sync::Arc;

use skelview::formats::{Loader, MemoryFiles};

use crate::support::command::Folder;
use crate::support::panels::Panels;
use crate::support::*;

fn robot(inside: &str) -> String {
    format!("<robot xmlns:xacro=\"http://www.ros.org/wiki/xacro\">\n{inside}\n</robot>")
}

fn link_names(inside: &str) -> Vec<String> {
    read("r.urdf", robot(inside)).rig.nodes().iter().map(|node| node.name.clone()).collect()
}

#[test]
fn expressions_give_what_python_gives() {
    let properties = r#"<xacro:arg name="two" default="2"/><xacro:property name="later" value="${n * 2}"/><xacro:property name="n" value="3"/><xacro:property name="s" value="left"/><xacro:property name="form" value="{0:02d}_{1}_{k:06.2f}_{{{0}}}"/>"#;
    for (text, expected) in [
        ("${later + 1}", "7"),
        ("${round(0.15, 1)} ${round(0.0125, 3)} ${round(0.125, 2)} ${round(250.0, -2)}", "0.1 0.013 0.12 200.0"),
        ("${copysign(1, -0.0)} ${-True}", "-1.0 -1"),
        ("${7 / 2} ${7 // 2} ${-7 % 3} ${n / 3}", "3.5 3 2 1.0"),
        ("${-2 ** 2} ${2 ** -1} ${2 ** 3 ** 2} ${1 - 2 - 3} ${1e-1 * .5e1}", "-4 0.5 512 -4 0.5"),
        ("${round(degrees(atan2(1, 1)))} ${math.cos(pi)} ${abs(-n)} ${max(1, n, 2)}", "45 -1.0 3 3"),
        ("${1 &lt; n &lt;= 3} ${not n == 3 or s} ${s in ['left', 'right']} ${'x' not in s}", "True left True True"),
        ("${'l' if s == 'left' else 1 / 0}_${s[-1] + s[:2].upper()}", "l_tLE"),
        ("${dict(a=1)['a'] + {'k': [4, 5]}['k'][1]} ${sum([i * i for i in range(4) if i != 2])}", "6 10"),
        (
            "${[k * v for k, v in zip([1, 2], sorted([5, 4]))]} ${[i for (i, _) in enumerate(dict(a=1).items())]}",
            "[4, 10] [0]",
        ),
        (
            "${sum(map(float, '1 2'.split()))} ${isinstance(s, str)} ${[7, 8].index(8)} ${'%.2f' % pi}",
            "3.0 True 1 3.14",
        ),
        ("${'%02d|%+.1f|%%|%3s' % (n, 1, 'a')} ${form.format(n, 'x', k=-0.5)}", "03|+1.0|%|  a 03_x_-00.50_{3}"),
        (
            "${s[::-1]} ${s[3:0:-2]} ${list(range(5, 0, -2))} ${sorted([1, 3], reverse=True)}",
            "tfel te [5, 3, 1] [3, 1]",
        ),
        ("${s.capitalize() + '_' * 2 + '-7'.zfill(3)} ${s.find('f')} ${len(dict([('a', 1)], a=2))}", "Left__-07 2 1"),
        ("${xacro.arg('two') == '2'} $(eval 1 + two) $(eval arg('two') * 2)", "True 3 4"),
        ("${'%s_%d' % (s, n)} ${float('1 2'.split()[1])} $${n} $5", "left_3 2.0 ${n} $5"),
    ] {
        assert_eq!(link_names(&format!("{properties}<link name=\"{text}\"/>")), [expected]);
    }
}

pub const MACROS: &str = r#"<xacro:property name="side" value="outer"/>
<xacro:macro name="m" params="a b:='two words' side:=^ tone:=^|plain *one **many">
  <link name="${a} ${b} ${side} ${tone}"/><xacro:insert_block name="many"/><xacro:insert_block name="one"/>
  <xacro:property name="kept" value="${a + 1}" scope="parent"/>
</xacro:macro>
<xacro:m a="1"><link name="${side} block"/><group><link name="x"/><link name="y"/></group></xacro:m>
<xacro:macro name="count" params="n"><xacro:if value="${n}"><link name="n${n}"/><xacro:count n="${n - 1}"/></xacro:if></xacro:macro>
<xacro:unless value="false"><xacro:call macro="count" n="${kept}"/></xacro:unless>"#;

#[test]
fn macros_take_defaults_blocks_and_forwarded_properties() {
    assert_eq!(link_names(MACROS), ["1 two words outer plain", "x", "y", "outer block", "n2", "n1"]);
}

const LEG: &str = r#"<xacro:macro name="leg" params="length"><link name="base"/><link name="foot"/>
<joint name="hip" type="continuous"><parent link="base"/><child link="foot"/>
<origin xyz="${length} ${xacro.load_yaml('sizes.yaml').leg.turn} 0"/></joint></xacro:macro>"#;

fn workspace() -> Folder {
    let main = r#"<xacro:arg name="length" default="2"/><xacro:include filename="$(find parts)/leg.xacro" ns="lib"/><xacro:lib.leg length="$(arg length)"/>"#;
    let sizes = "usual: &usual {turn: !degrees 90 * 2}\nleg:\n  <<: *usual\n";
    Folder::with(&[("robot/r.urdf.xacro", &robot(main)), ("parts/leg.xacro", &robot(LEG)), ("parts/sizes.yaml", sizes)])
}

#[test]
fn includes_packages_yaml_and_arguments_work_with_no_ros() {
    let folder = workspace();
    assert_near(place(&open(&folder, "robot/r.urdf.xacro"), "foot", None, &[]), [2.0, std::f64::consts::PI, 0.0]);
    assert_eq!(folder.json("pose robot/r.urdf.xacro length:=0.25")["nodes"][1]["world"][0][3], 0.25);
    assert_mentions(
        &folder.succeeds("info robot/r.urdf.xacro lenght:=1").out,
        &["unknown argument `lenght`", "did you mean `length`"],
    );
    folder.write("parts/leg.xacro", robot(&LEG.replace("${length}", "${lenght}")));
    folder.fails("pose robot/r.urdf.xacro", 1, &["leg.xacro:4:1", "did you mean `length`"]);
}

#[test]
fn editing_an_included_file_reloads_the_robot_with_its_pose() {
    let folder = workspace();
    let mut panels = Panels::new(open(&folder, "robot/r.urdf.xacro"));
    panels.type_into("Value of hip", "0.5");
    panels.serve();
    folder.write("parts/leg.xacro", robot(&LEG.replace("foot", "paw")));
    panels.serve_until(|panels| panels.has("Node paw"));
    assert_eq!(panels.joint("hip"), 0.5);
}

#[test]
fn recursion_swelling_and_commands_are_refused() {
    let doubling: String = (0..60)
        .map(|level| format!(r#"<xacro:property name="p{}" value="${{p{level} + p{level}}}"/>"#, level + 1))
        .collect();
    for (inside, cause) in [
        (r#"<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>"#, "recurses"),
        (
            r#"<xacro:property name="a" value="${b}"/><xacro:property name="b" value="${a}"/><link name="${a}"/>"#,
            "recurse",
        ),
        (r#"<xacro:include filename="r.xacro"/>"#, "includes itself"),
        #[cfg(unix)]
        (r#"<xacro:include filename="/dev/zero"/>"#, "not a regular file"),
        (r#"<xacro:include filename="$(find gone)/x"/>"#, "--package gone=DIR"),
        (r#"<link name="${__import__('os').system('true')}"/>"#, "no function `__import__`"),
        (r#"<link name="$(command true)"/>"#, "unknown substitution"),
        (r#"<link name="${len(range(10 ** 12))}"/>"#, "limit"),
        (&format!(r#"<xacro:property name="p0" value="xx"/>{doubling}<link name="${{p60}}"/>"#), "limit"),
    ] {
        Folder::with(&[("r.xacro", &robot(inside))]).fails("info r.xacro", 1, &["r.xacro:2:", cause]);
    }
}

#[test]
fn a_macro_can_loop_by_popping_a_list() {
    let each = r#"<xacro:macro name="each" params="names:=^"><xacro:if value="${names}">
        <link name="${names.pop(0)}"/><xacro:each/></xacro:if></xacro:macro><xacro:each names="${['a', 'b', 'c']}"/>"#;
    assert_eq!(link_names(each), ["a", "b", "c"]);
}

#[test]
fn text_runs_in_order_and_a_list_changes_under_all_its_names() {
    let inside = r#"<xacro:property name="d" value="${dict(l=[1, 2])}"/>
        <xacro:macro name="m" params="l"><link name="a${l[0]}"/>${l.pop(0)}<link name="b${l[0]}"/></xacro:macro>
        <xacro:m l="${d['l']}"/>${d['l'].append(7)}<link name="${d['l']}"/>
        <xacro:property name="d" remove="true"/><xacro:property name="d" default="new"/><link name="${d}"/>"#;
    assert_eq!(link_names(inside), ["a1", "b2", "[2, 7]", "new"]);
    let stopped = robot(r#"<link name="a"/><xacro:if value="1">${xacro.fatal('no such model')}</xacro:if>"#);
    let error = skelview::formats::read("r.xacro".as_ref(), stopped.as_bytes()).unwrap_err();
    assert_mentions(&error.to_string(), &["no such model"]);
}

#[test]
fn yaml_has_the_truth_values_and_merges_of_version_1_1() {
    let link = r#"<link name="${xacro.load_yaml('c.yaml')['own']}"/>"#;
    let yaml = "a: &a {x: 1, y: on}\nb: &b {y: 2}\nown: {<<: [*a, *b], x: no, z: 'no'}";
    let folder = Folder::with(&[("r.xacro", &robot(link)), ("c.yaml", yaml)]);
    assert_eq!(open(&folder, "r.xacro").rig.nodes()[0].name, "{'y': True, 'x': False, 'z': 'no'}");
}

#[test]
fn a_recent_robot_opens_with_the_arguments_that_it_had() {
    let robot = r#"<robot xmlns:xacro="x"><xacro:arg name="tool" default="pen"/><link name="$(arg tool)"/></robot>"#;
    let folder = Folder::with(&[("arm.xacro", robot)]);
    let mut panels = crate::support::panels::Panels::example("humanoid");
    let options =
        skelview::rig::OpenOptions { arguments: [("tool".into(), "saw".into())].into(), ..Default::default() };
    panels.interface().preferences.add_recent(&folder.path("arm.xacro"), &options);
    let stored = serde_json::to_string(&panels.interface().preferences).unwrap();
    panels.interface().preferences = serde_json::from_str(&stored).unwrap();
    for label in ["File", "Recent", "arm.xacro tool:=saw"] {
        panels.click(label);
    }
    panels.serve_until(|panels| panels.editor().rig().nodes()[0].name == "saw");
}

#[test]
fn dialects_expand_as_xacro_expands_them() {
    let with = |params: &str, call: &str| {
        link_names(&format!(
            r#"<xacro:macro name="m" params="{params}"><link name="l${{a}}${{b}}"/></xacro:macro><xacro:m {call}/>"#
        ))
    };
    for params in ["a:= 1 b := 2", "a = 1\n b=2", "a :=1 b:= ^|2"] {
        assert_eq!(with(params, ""), ["l12"], "{params}");
    }
    assert_eq!(with("a:='' b", r#"b="2""#), ["l2"]);
    assert_eq!(link_names(r#"<link name="${2 * 'a'}${len(3 * [0])}"/>"#), ["aa3"]);

    let library = r#"<xacro:macro name="set"><xacro:property name="p" value="macro" scope="parent"/></xacro:macro>
        <xacro:macro name="part"><xacro:include filename="part.xacro"/></xacro:macro>"#;
    let main = r#"<xacro:property name="p" value="root"/><xacro:include filename="sub/library.xacro" ns="A"/>
        <xacro:A.set/><link name="${p}"/><xacro:A.part/>"#;
    let folder = Folder::with(&[
        ("r.xacro", &robot(main)),
        ("part.xacro", &robot(r#"<link name="beside the caller"/>"#)),
        ("sub/library.xacro", &robot(library)),
        ("sub/part.xacro", &robot(r#"<link name="beside the macro"/>"#)),
    ]);
    let names: Vec<String> = open(&folder, "r.xacro").rig.nodes().iter().map(|node| node.name.clone()).collect();
    assert_eq!(names, ["macro", "beside the caller"]);
}

#[test]
fn an_expanded_urdf_opens_with_xacro_left_in_it() {
    for leftover in [r#"<xacro:add_sensors rate="50"/>"#, r#"<xacro:include filename="$(find gone)/a.xacro"/>"#] {
        let text = robot(&format!(r#"<link name="base"/>{leftover}"#));
        let folder = Folder::with(&[("r.urdf", &text), ("r.xacro", &text)]);
        crate::warnings::assert_warned(&folder, "r.urdf", &["xacro that is left"]);
        assert_eq!(folder.run("pose r.xacro").code, Some(1));
    }
}

fn needy() -> Folder {
    let main = r#"<xacro:arg name="name"/><link name="$(arg name)"/><xacro:include filename="more.xacro"/>"#;
    let more = r#"<xacro:arg name="side" default="left"/><link name="$(arg side)_$(arg tool)"/>"#;
    Folder::with(&[("r.xacro", &robot(main)), ("more.xacro", &robot(more))])
}

#[test]
fn missing_arguments_are_listed_together_and_a_mistyped_one_is_named() {
    let folder = needy();
    folder.fails("pose r.xacro", 1, &["`name`, `tool`", "name:=VALUE", "side:=left", "tool:=VALUE"]);
    // Elsewhere there is always a display, and the window would ask.
    #[cfg(target_os = "linux")]
    folder.fails("r.xacro", 1, &["side:=left"]);
    crate::warnings::assert_warned(&folder, "r.xacro name:=a tool:=b sied:=c", &["`sied`", "did you mean `side`"]);
}

#[test]
fn the_window_asks_for_arguments_and_lets_them_be_changed() {
    let (folder, mut panels) = (needy(), Panels::example("humanoid"));
    panels.request(skelview::ui::Request::OpenAll(vec![folder.path("r.xacro")]));
    panels.serve_until(|panels| panels.has("Argument tool"));
    assert_eq!(panels.value("Argument side"), "left");
    panels.start_typing("Argument name", "base");
    panels.type_into("Argument tool", "claw");
    panels.serve_until(|panels| panels.has("Node left_claw"));

    panels.click("Xacro arguments…");
    panels.start_typing("Argument side", "right");
    panels.click("Open");
    panels.serve_until(|panels| panels.has("Node right_claw") && panels.has("Node base"));
}

#[test]
fn yaml_numbers_may_have_underscores() {
    let link = r#"<link name="n${xacro.load_yaml('a.yaml')['n'] * 2}${xacro.load_yaml('a.yaml')['s']}"/>"#;
    let folder = Folder::with(&[("r.xacro", &robot(link)), ("a.yaml", "n: 1_000\ns: 2_left")]);
    assert_eq!(open(&folder, "r.xacro").rig.nodes()[0].name, "n20002_left");
}

/// Reads a robot with less than a thread's usual 2 MiB of stack, which leaves the rest to callers. Windows' calling
/// convention takes more of it.
fn read_on_small_stack(inside: String) -> skelview::Result<skelview::rig::Asset> {
    let files = MemoryFiles::from_iter([("endless.yaml", "!meters load_yaml('endless.yaml')")]);
    let read = move || Loader::new(Arc::new(files)).read("r.xacro".as_ref(), robot(&inside).as_bytes());
    let kibibytes = if cfg!(windows) { 1920 } else { 1536 };
    std::thread::Builder::new().stack_size(kibibytes << 10).spawn(read).unwrap().join().unwrap()
}

/// `count` properties, each made from the one before by putting its name for the `@` in `template`.
fn property_chain(count: usize, first: &str, template: &str, is_lazy: bool) -> String {
    let mut text = format!(r#"<xacro:property name="p0" value="${{{first}}}"/>"#);
    for index in 1..=count {
        let value = template.replace('@', &format!("p{}", index - 1));
        text += &format!(r#"<xacro:property name="p{index}" value="{value}" lazy_eval="{is_lazy}"/>"#);
    }
    text + &format!(r#"<link name="${{p{count}}}"/>"#)
}

#[test]
fn long_loops_and_chains_of_properties_need_no_large_stack() {
    let rope = r#"<xacro:macro name="rope" params="n"><link name="l${n}"/>
        <xacro:if value="${n > 1}"><xacro:rope n="${n - 1}"/></xacro:if></xacro:macro><xacro:rope n="450"/>"#;
    assert_eq!(read_on_small_stack(rope.into()).unwrap().rig.nodes().len(), 450);
    let counted = read_on_small_stack(property_chain(60, "0", "${@ + 1}", true)).unwrap();
    assert_eq!(counted.rig.nodes()[0].name, "60");
}

#[test]
fn every_kind_of_deep_nesting_meets_a_limit_before_the_stack_ends() {
    let wrapped = |open: &str, close: &str, count: usize| format!("{}1{}", open.repeat(count), close.repeat(count));
    let link = |expression: String| format!(r#"<link name="${{{expression}}}"/>"#);
    let deepest_expression = wrapped("abs(", ")", 62);
    for inside in [
        r#"<xacro:macro name="m"><a><xacro:m/></a></xacro:macro><xacro:m/>"#.to_owned(),
        link("load_yaml('endless.yaml')".into()),
        link(wrapped("(", ")", 900)),
        link(wrapped("-", "", 1900)),
        link(wrapped("1 if 0 else ", "", 400)),
        link(wrapped("", "+1", 900)),
        link(format!("pi{}", ".a".repeat(900))),
        link(wrapped("${", "}", 900)),
        property_chain(900, "0", "${@}", true),
        property_chain(900, "0", "$(eval @)", true),
        property_chain(900, "0", "${dict(a=@)}", true),
        property_chain(900, "0", "${[abs(x) for x in [@]][0]}", true),
        property_chain(900, "0", &format!("${{@ if 1 else {deepest_expression}}}"), true),
        property_chain(900, "[]", "${[@]}", false),
    ] {
        let error = read_on_small_stack(inside).unwrap_err();
        assert_eq!(error.kind, skelview::ErrorKind::PastLimit, "{error}");
    }
}
