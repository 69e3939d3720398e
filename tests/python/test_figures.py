"""Arrays in and out."""

import json
import pickle
import warnings

import mujoco
import numpy as np
import pytest
import skelview
from conftest import command, hand_of_arm, python


class Tensor:
    """Behaves as PyTorch's does while it has a gradient."""

    dtype = "torch.float32"

    def __init__(self, array, has_gradient=True):
        self.array, self.has_gradient = array, has_gradient

    def detach(self):
        return Tensor(self.array, has_gradient=False)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        assert not self.has_gradient
        return self.array


def test_a_figure_describes_itself(arm, walk):
    assert (arm.names, arm.parents) == (["upper", "lower", "hand"], [-1, 0, 1])
    assert (arm.joints, arm.clips, arm.fps) == (["shoulder", "elbow", "wrist"], [], None)
    assert arm.limits[:2].tolist() == [[-np.inf, np.inf], [0, 170]] and arm.pose == {"shoulder": 0, "elbow": 0}
    assert repr(arm) == "<skelview.Figure 'arm.toml': 3 nodes, 3 joints>"
    assert f"in 'walk', {len(walk.positions())} frames at 30 fps" in repr(walk)
    assert walk.notes == json.loads(command("info", "walk.bvh", "--json").stdout)["notes"] != []


@pytest.mark.parametrize("shape", [(), (0,), (1,), (5, 7), (70_001,)])
def test_matrices_take_any_leading_shape(arm, shape):
    values = np.random.default_rng(1).uniform(-400, 400, (*shape, 3))
    matrices = arm.matrices(values)
    assert matrices.shape == (*shape, 3, 4, 4) and matrices.dtype == np.float32
    assert np.allclose(matrices[..., 2, :3, 3], hand_of_arm(values[..., 0], values[..., 1]), atol=1e-5)
    # The wrist undoes the elbow, whatever its own column says.
    assert np.allclose(matrices[..., 2, :3, :3], matrices[..., 0, :3, :3], atol=1e-5)
    assert (matrices[..., 3, :] == [0, 0, 0, 1]).all()


def test_lists_tensors_and_any_layout_give_the_same_matrices(arm):
    values = np.arange(12).reshape(4, 3) * 10
    for same in [
        values.tolist(),
        Tensor(values),
        np.asfortranarray(values),
        values.astype(">f4"),
        values.repeat(2, 0)[::2],
    ]:
        assert np.allclose(arm.matrices(same)[:, 2, :3, 3], hand_of_arm(values[:, 0], values[:, 1]), atol=1e-5)


def test_a_robots_matrices_and_its_qpos_agree_with_mujoco():
    model, robot = mujoco.MjModel.from_xml_path("robot.xml"), skelview.open("robot.xml")
    data, rows = mujoco.MjData(model), np.tile(model.qpos0, (20, 1))
    rows[:, 7:] = np.random.default_rng(2).uniform(0, 0.2, (20, model.nq - 7))
    rows[:, 3:7] = [np.cos(0.4), 0, 0, np.sin(0.4)]
    playing = robot.with_motion(rows, rate=50)
    assert playing.fps == 50
    for row, matrices in zip(rows, playing.matrices(playing.values()), strict=True):
        data.qpos[:] = row
        mujoco.mj_kinematics(model, data)
        for name, matrix in zip(robot.names, matrices, strict=True):
            assert np.allclose(matrix[:3, 3], data.body(name).xpos, atol=1e-5)
            assert np.allclose(matrix[:3, :3].ravel(), data.body(name).xmat, atol=1e-5)
    assert np.allclose(playing.values(qpos=True), rows, atol=1e-5)
    playing.export("qpos.npy", qpos=True)
    assert np.allclose(np.load("qpos.npy"), rows, atol=1e-5)


def test_values_become_a_clip_that_can_be_cut_resampled_and_converted(arm):
    shoulder = np.arange(0, 110, 10.0)
    playing = arm.with_values(np.stack([shoulder, shoulder / 2, shoulder * 0], axis=1), rate=10)
    assert np.allclose(playing.positions()[:, 2], hand_of_arm(shoulder, shoulder / 2), atol=1e-5)
    assert np.allclose(playing.values(frames=(2, 5))[:, 0], [20, 30, 40])
    assert np.allclose(playing.changed(frames=slice(8, None), fps=20).values()[:, 0], [80, 85, 90, 95, 100])
    assert np.allclose(playing.positions(frame=0, out_unit=0.01)[0, 2], [300, 0, 0])
    assert playing.posed(time=0.25).pose == pytest.approx({"shoulder": 25, "elbow": 12.5})
    assert playing.with_values(playing.values()).fps == 10 and arm.clips == []
    assert playing.posed(frame=5).posed(rest=True).pose == {"shoulder": 0, "elbow": 0}


@pytest.mark.filterwarnings("ignore:.*no match for these nodes")
def test_a_clip_that_is_chosen_stays_chosen_and_a_figure_lends_all_of_its_own(stick_figure):
    both = skelview.from_array([stick_figure, stick_figure[:12]], rate=20, name="ours")
    assert [(clip["file"], clip["clip"]) for clip in both.posed(clip=1).check()] == [("ours", both.clips[1])]
    assert len(both.check()) == 2
    assert len(skelview.example("humanoid").with_motion(both, clip=1).positions()) == 12


def test_the_options_for_reading_reach_the_files_of_a_list_that_has_figures_too(stick_figure, walk):
    np.save("noisy.npy", stick_figure + np.random.default_rng(3).normal(0, 0.002, stick_figure.shape))
    alone = skelview.check(iter(["noisy.npy"]), rate=60)
    assert skelview.check(["noisy.npy", walk], rate=60)[:1] == alone != skelview.check("noisy.npy", rate=20)


def test_joints_are_set_and_goals_are_reached(arm):
    posed = arm.posed(set={"shoulder": "0.5rad"}).posed(set={"elbow": np.float32(40)})
    assert np.allclose(posed.matrices()[2, :3, 3], hand_of_arm(np.degrees(0.5), 40), atol=1e-5)
    # By the law of cosines, a reach of √5 needs a right angle.
    assert arm.reach({"hand": np.array([1, 2, 0])}).pose["elbow"] == pytest.approx(90, abs=0.05)
    with pytest.warns(skelview.Warning, match="cannot reach.* 2 ") as caught:
        arm.reach({"hand": (5, 0, 0)})
    assert caught[0].filename == __file__


def test_an_array_keeps_its_positions_in_whatever_holds_it(stick_figure):
    for data in [stick_figure, stick_figure.tolist(), Tensor(stick_figure), {"joints": Tensor(stick_figure)}]:
        figure = skelview.from_array(data, rate=20)
        assert figure.fps == 20
        assert np.allclose(figure.positions()[:, figure.array_nodes], stick_figure, atol=1e-5)
    # The array was never a file, so its name is free.
    figure.export("array.npy")
    assert np.allclose(np.load("array.npy"), stick_figure, atol=1e-5)


def test_a_persons_motion_goes_on_a_robot_from_a_figure_a_file_or_an_array(walk, stick_figure):
    robot = skelview.open("robot.xml")
    assert command("export", "robot.xml", "--motion=walk.bvh", "--qpos", "-o", "command.npy").returncode == 0
    for source in [walk, "walk.bvh"]:
        robot.with_motion(source).export("python.npy", qpos=True)
        assert np.allclose(np.load("python.npy"), np.load("command.npy"))
    for playing in [
        robot.with_motion(stick_figure, rate=20),
        robot.with_motion(skelview.from_array(stick_figure, rate=20)),
    ]:
        pelvis = playing.positions()[:, 0]
        assert len(pelvis) == 30 and 0.7 < np.linalg.norm(pelvis[-1] - pelvis[0]) < 1.6


def test_check_finds_a_slide_that_is_the_commands_too(stick_figure):
    np.save("slide.npy", stick_figure)
    (checked,) = skelview.from_array(stick_figure, rate=20).check()
    assert checked["skating_ratio"] > 0.9
    (printed,) = json.loads(command("check", "slide.npy", "--rate=20", "--json").stdout)
    assert checked | {"file": "", "clip": ""} == printed | {"file": "", "clip": ""}


def test_clean_takes_out_a_jump(stick_figure):
    still = np.tile(stick_figure[:1], (60, 1, 1))
    still[30, :, 0] += 1
    figure = skelview.from_array(still, rate=20)
    assert "jump" in {finding["kind"] for finding in figure.check()[0]["findings"]}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", skelview.Warning)
        assert np.ptp(figure.clean().positions()[:, 0, 0]) < 0.01


def test_one_bad_file_of_a_folder_is_a_warning(folder):
    (folder / "clips").mkdir()
    (folder / "clips/good.bvh").write_text((folder / "walk.bvh").read_text())
    (folder / "clips/bad.bvh").write_text("HIERARCHY")
    with pytest.warns(skelview.Warning, match="bad.bvh"):
        assert [clip["clip"] for clip in skelview.check("clips")] == ["good"]


def test_bad_input_raises_an_error_that_says_what_was_expected(arm, walk):
    for call, kind, words in [
        (lambda: arm.matrices(np.zeros((4, 2))), skelview.Error, r"\(\.\.\., 3\).*\(4, 2\)"),
        (lambda: arm.matrices(1.0), skelview.Error, r"\(\.\.\., 3\)"),
        (lambda: arm.matrices([[1, 2, 3], [1]]), skelview.Error, "one length"),
        (lambda: arm.matrices(["a", "b", "c"]), TypeError, "real numbers"),
        (lambda: arm.matrices(np.broadcast_to(0.0, (10**14, 3))), MemoryError, "allocate"),
        (lambda: arm.with_values([[0, np.nan, 0]]), skelview.Error, "elbow.*frame 0"),
        (lambda: arm.with_values(np.zeros((0, 3))), skelview.Error, "at least one frame"),
        (lambda: arm.posed(set={"elbwo": 1}), skelview.Error, "elbow"),
        (lambda: arm.posed(sett={"elbow": 1}), skelview.Error, "`set`"),
        (lambda: arm.posed(frame=object()), TypeError, "`frame` takes"),
        (lambda: arm.reach({"hand": (1, 2)}), skelview.Error, "X,Y,Z"),
        (lambda: walk.positions(frame=10**6), skelview.Error, "frame"),
        (lambda: walk.positions(qpos=True), skelview.Error, "no option of positions"),
        (lambda: walk.export("walk.bvh"), skelview.Error, "input file"),
        (lambda: skelview.from_array(np.zeros(7)), skelview.Error, r"^array: .*\(7,\)"),
        (lambda: skelview.from_array("walk.npy"), TypeError, "array of numbers"),
        (lambda: skelview.from_array(None), TypeError, "array of numbers"),
        (lambda: skelview.open(np.zeros(3)), TypeError, "from_array"),
        (lambda: skelview.render([]), skelview.Error, "at least one"),
    ]:
        with pytest.raises(kind, match=words):
            call()


def test_an_error_has_the_commands_message(folder):
    (folder / "bad.bvh").write_text("HIERARCHY\nROOT a\n{\nOFFSET 0 x 0")
    with pytest.raises(skelview.Error) as raised:
        skelview.open("bad.bvh")
    done = command("info", "bad.bvh")
    assert (done.returncode, done.stderr) == (1, f"error: {raised.value}\n")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert command("--no-such-option").returncode == 2


def test_a_pickled_figure_needs_its_files_no_more(folder, walk):
    robot = skelview.open("robot.xml").with_motion(walk).posed(set={"waist": 0.3})
    packed = pickle.dumps(robot)
    (folder / "robot.xml").unlink()
    (folder / "walk.bvh").unlink()
    copy = pickle.loads(packed)
    assert repr(copy) == repr(robot) and (copy.positions() == robot.positions()).all()
    assert (skelview.render(copy, size=(64, 64)) == skelview.render(robot, size=(64, 64))).all()


def test_forked_workers_go_on_where_their_parent_has_used_threads():
    program = """
import multiprocessing, numpy, skelview
def work(_):
    walk = skelview.open("walk.bvh")
    return walk.positions().shape[2], walk.matrices(numpy.zeros((20_000, len(walk.joints)))).shape[0]
work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(set(pool.map(work, range(4))))
"""
    assert python(program) == "{(3, 20000)}\n"
