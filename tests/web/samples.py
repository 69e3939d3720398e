"""Small files, and how to find their colours in a picture."""

import numpy as np
import pytest

on_both = pytest.mark.parametrize("browser", ["webgpu", "webgl2"], indirect=True)

BLUE = "%230000ff"

# The hip slides along x by 10 a frame, and the knee hangs 40 under it.
LEG = """HIERARCHY
ROOT hip
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT knee
  {
    OFFSET 0 -40 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -40 0
    }
  }
}
MOTION
Frames: 4
Frame Time: 0.1
""" + "".join(f"{10 * frame} 80 0 0 0 0 0 {20 * frame} 0\n" for frame in range(4))

MARKER = """
up = "z"
[[node]]
name = "arm"
steps = [{ translate = [0, 0, 1] }, { hinge = "swing", axis = "x" }]
[[node]]
name = "marker"
parent = "arm"
steps = [{ translate = [0.2, 0.5, 0] }]
shapes = [{ sphere = 0.04, color = "#ff0000" }]
"""


def tetrahedron():
    corners = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"]
    faces = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    loops = ("".join(f"vertex {corners[index]}\n" for index in face) for face in faces)
    return (
        "solid t\n"
        + "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
        + "endsolid"
    )


ROBOT = """<robot name="crane">
  <link name="base"><visual>
    <geometry><mesh filename="package://crane/meshes/base.stl"/></geometry>
    <material name="red"><color rgba="1 0 0 1"/></material>
  </visual></link>
  <link name="jib"/>
  <joint name="slew" type="continuous"><parent link="base"/><child link="jib"/><axis xyz="0 0 1"/></joint>
</robot>"""

FILES = {
    "leg.bvh": LEG,
    "marker.toml": MARKER,
    "crane/package.xml": "<package><name>crane</name></package>",
    "crane/urdf/crane.urdf": ROBOT,
    "crane/meshes/base.stl": tetrahedron(),
}


def red(pixels):
    return (pixels[..., 0] > 60) & (pixels[..., 0] > 2 * pixels[..., 1]) & (pixels[..., 0] > 2 * pixels[..., 2])


def red_share(pixels):
    return red(pixels).mean()


def viewport_of(pixels):
    """The part of a screenshot whose background is blue."""
    rows, columns = np.nonzero((pixels == (0, 0, 255)).all(axis=-1))
    return pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def marker_in(pixels):
    """The middle of the red pixels, as x and y. The window has its triad in the bottom left corner."""
    is_red = red(pixels)
    is_red[-pixels.shape[0] // 5 :, : pixels.shape[1] // 4] = False
    rows, columns = np.nonzero(is_red)
    assert len(rows) > 20
    return np.array([columns.mean(), rows.mean()])
