//! A figure, and what can be read from it at once.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use skelview::app::scripting;
use skelview::eval::PoseBatch;
use skelview::formats::Progress;

use crate::running::run;
use crate::{Error, raised};

/// A large batch is done in parts of about this many, with a look at the signals after each.
const MATRICES_BETWEEN_SIGNALS: usize = 4_000_000;

#[pyclass(frozen, module = "skelview._core")]
pub struct Figure {
    pub inner: skelview::scene::Figure,
    batch: OnceLock<PoseBatch>,
}

impl From<skelview::scene::Figure> for Figure {
    fn from(inner: skelview::scene::Figure) -> Self {
        Self { inner, batch: OnceLock::new() }
    }
}

#[pymethods]
impl Figure {
    #[staticmethod]
    fn unpack(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| scripting::unpack(bytes)).map(Self::from).map_err(raised)
    }

    fn pack(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| scripting::pack(&self.inner)).map_err(raised)
    }

    fn title(&self) -> String {
        self.inner.asset().title()
    }

    fn nodes(&self) -> Vec<(&str, Option<usize>)> {
        self.inner.rig().nodes().iter().map(|node| (node.name.as_str(), node.parent)).collect()
    }

    /// Each with its limits, and whether it is free.
    fn joints(&self) -> Vec<(&str, Option<f64>, Option<f64>, bool)> {
        let joints = self.inner.rig().joints().iter();
        joints.map(|joint| (joint.name.as_str(), joint.min, joint.max, joint.follows.is_none())).collect()
    }

    /// Each with its frames and its rate.
    fn clips(&self) -> Vec<(&str, usize, f64)> {
        self.inner.asset().clips.iter().map(|clip| (clip.name.as_str(), clip.frames, clip.fps)).collect()
    }

    fn clip_index(&self) -> Option<usize> {
        self.inner.clip_index()
    }

    fn array_nodes(&self) -> Option<Vec<usize>> {
        self.inner.asset().array_nodes.as_deref().map(<[usize]>::to_vec)
    }

    fn pose(&self) -> Vec<f64> {
        scripting::pose(&self.inner)
    }

    fn info(&self, py: Python<'_>) -> PyResult<String> {
        let figure = self.inner.clone();
        run(py, &Progress::default(), move |_| Ok(scripting::info(&figure)?.to_string()))
    }

    fn joint_values(&self, settings: Vec<(String, String)>) -> PyResult<BTreeMap<String, f64>> {
        scripting::joint_values(self.inner.rig(), &settings).map_err(raised)
    }

    /// NumPy makes `out`, so that a batch too large for the memory is a `MemoryError`.
    fn matrices(
        &self,
        py: Python<'_>,
        poses: PyReadonlyArray1<'_, f64>,
        mut out: PyReadwriteArray1<'_, f32>,
    ) -> PyResult<()> {
        let rig = &self.inner.asset().rig;
        let (batch, joints, nodes) =
            (self.batch.get_or_init(|| PoseBatch::new(rig.clone())), rig.joints().len(), rig.nodes().len());
        let (poses, out) = (poses.as_slice()?, out.as_slice_mut()?.as_chunks_mut().0.as_chunks_mut().0);
        if out.len() < 2 * PoseBatch::FEWEST_MATRICES_PER_THREAD {
            return py.detach(|| batch.flatten(poses, out)).map_err(raised);
        }
        // A worker cannot borrow the arrays, and Rayon's global threads would be gone in a forked process.
        let threads = rayon::ThreadPoolBuilder::new().build().map_err(|error| Error::new_err(error.to_string()))?;
        let poses_a_part = MATRICES_BETWEEN_SIGNALS.div_ceil(nodes);
        for (part, out) in out.chunks_mut(poses_a_part * nodes).enumerate() {
            let first = part * poses_a_part * joints;
            let poses = poses.get(first..first + out.len() / nodes * joints).unwrap_or_default();
            py.detach(|| threads.install(|| batch.flatten(poses, out))).map_err(raised)?;
            py.check_signals()?;
        }
        Ok(())
    }
}
