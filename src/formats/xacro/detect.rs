//! Tells xacro from plain URDF, by content.

use crate::formats::paths;
use crate::formats::text::xml::Element;

pub fn is_xacro(robot: &Element) -> bool {
    let declares_xacro = robot.get("xmlns:xacro").is_some() || is_named_xacro(robot);
    robot.descendants().any(|element| is_directive(element) || (declares_xacro && has_expression(element)))
}

/// True for a URDF file whose links and joints need no expansion, whatever xacro has been left beside them.
pub fn is_expanded(robot: &Element) -> bool {
    let mut parts = robot.all("link").chain(robot.all("joint")).flat_map(Element::descendants);
    !is_named_xacro(robot) && robot.child("link").is_some() && !parts.any(has_expression)
}

fn is_named_xacro(robot: &Element) -> bool {
    paths::extension(&robot.document.path) == "xacro"
}

fn is_directive(element: &Element) -> bool {
    element.name.starts_with("xacro:")
}

fn has_expression(element: &Element) -> bool {
    let mut texts = element.attributes.iter().map(|(_, value)| value).chain([&element.text]);
    texts.any(|text| text.contains("${") || text.contains("$("))
}
