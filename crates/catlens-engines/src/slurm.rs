//! Jobs as a Slurm array, whose tasks each run catlens on a share of them.
//!
//! Whether a job ended is read from the folder, for many clusters keep no accounts. An array is
//! known by a name that is written down before it is submitted, so none is ever lost track of.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use catlens_learn::Monitor;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::attempts::Worker;
use crate::job::Key;
use crate::store::{Shelf, Store};

/// The whole job script. What varies reaches it as arguments, which no shell reads as code.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\"\n";
const SCRIPT_FILE: &str = "task.sh";
const ARRAY_FILE: &str = "array.json";
/// How often cancellation is looked for.
const TICK: Duration = Duration::from_millis(100);
/// The longest pause between two looks at the folder and at the queue.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How long the controller may fail to answer.
const PATIENCE: Duration = Duration::from_secs(900);

/// How arrays are submitted.
#[derive(Debug, Clone)]
pub struct Slurm {
    /// Options for `sbatch`, such as `--partition=short`.
    pub options: Vec<String>,
    /// The most tasks in an array.
    pub tasks: usize,
    /// The command that calls [`work`] with one more argument, the folder of jobs.
    pub worker: Vec<OsString>,
}

/// An array that was submitted.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Array {
    name: String,
    tasks: usize,
    keys: Vec<Key>,
    worker: Worker,
    /// Where it was sent, if not to the login node's own cluster.
    clusters: Option<String>,
    #[serde(skip)]
    root: PathBuf,
}

/// Carries out the share of jobs that falls to this task of an array.
pub fn work(folder: &Path, monitor: &Monitor) -> Result<(), Error> {
    let store = Store(folder.into());
    let task = env::var("SLURM_ARRAY_TASK_ID").ok().and_then(|task| task.parse().ok());
    let (task, array) = task.zip(Array::left_in(&store)).ok_or_else(|| {
        Error::Slurm(format!("this is no task of an array in {}", folder.display()))
    })?;
    // A task that Slurm requeues finds part of its share done.
    let share = array.keys.iter().skip(task).step_by(array.tasks);
    share
        .filter(|&&key| store.output(Shelf::Finished, key).is_none())
        .try_for_each(|&key| array.worker.carry_out(&store, key, monitor))
}

impl Slurm {
    /// Fails unless arrays can be submitted from here.
    pub(crate) fn check(&self) -> Result<(), Error> {
        which::which("sbatch").map(drop).map_err(|_| {
            Error::Slurm(
                "sbatch is not on PATH; use --slurm on a cluster's login node, or leave it out to run the jobs here".into(),
            )
        })
    }

    pub(crate) fn submit(
        &self,
        store: &Store,
        worker: &Worker,
        keys: Vec<Key>,
    ) -> Result<Array, Error> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let array = Array {
            name: format!("catlens-{:x}", now.as_micros()),
            tasks: keys.len().min(self.tasks),
            keys,
            worker: worker.clone(),
            clusters: named_clusters(&self.options).or_else(|| env::var("SBATCH_CLUSTERS").ok()),
            root: store.0.clone(),
        };
        let folder = Array::folder(store);
        let write = || {
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(SCRIPT_FILE), SCRIPT)?;
            fs::write(folder.join(ARRAY_FILE), serde_json::to_vec(&array)?)
        };
        write().map_err(Error::at(&folder))?;
        // Of an option that is given twice, the last counts.
        let mut sbatch = Command::new("sbatch");
        sbatch.current_dir(&folder).args(["--nodes=1", "--ntasks=1"]).args(&self.options);
        sbatch.arg(format!("--cpus-per-task={}", worker.cores));
        sbatch.arg(format!("--job-name={}", array.name));
        sbatch.arg(format!("--array=0-{}", array.tasks - 1));
        sbatch.arg(SCRIPT_FILE).args(&self.worker).arg(&store.0);
        call(&mut sbatch).inspect_err(|_| array.forget())?;
        Ok(array)
    }
}

impl Array {
    /// Where the script, the list of jobs and the tasks' output are.
    pub fn folder(store: &Store) -> PathBuf {
        store.0.join("slurm")
    }

    /// The array that is running, or that was when its catlens was killed.
    pub fn left_in(store: &Store) -> Option<Self> {
        let json = fs::read(Self::folder(store).join(ARRAY_FILE)).ok()?;
        Some(Self { root: store.0.clone(), ..serde_json::from_slice(&json).ok()? })
    }

    /// Waits for it if all that it has left to do is `wanted`, and cancels it if not.
    pub fn adopt(self, wanted: &[Key], monitor: &Monitor) -> Result<(), Error> {
        let wanted: HashSet<&Key> = wanted.iter().collect();
        if which::which("squeue").is_err() {
            // The folder was copied from the cluster.
            self.forget();
            Ok(())
        } else if self.left().iter().all(|key| wanted.contains(key)) {
            self.follow(monitor)
        } else {
            self.cancel()
        }
    }

    /// Waits until each job has ended, or the array has.
    pub fn follow(self, monitor: &Monitor) -> Result<(), Error> {
        let (started, mut answered, mut left) = (Instant::now(), Instant::now(), self.keys.len());
        loop {
            match call(self.command("squeue").args(["--noheader", "--me", "--all"])) {
                Ok(listed) if !lists_jobs(&listed) => break,
                Ok(_) => answered = Instant::now(),
                Err(error) if answered.elapsed() > PATIENCE => return Err(error),
                Err(_) => {}
            }
            // Waiting adds about a hundredth to the time, and spares the controller on long runs.
            let until = Instant::now() + (started.elapsed() / 50).clamp(5 * TICK, LONGEST_PAUSE);
            while Instant::now() < until {
                if monitor.is_cancelled() {
                    return self.cancel().and(Err(Error::Cancelled));
                }
                std::thread::sleep(TICK);
            }
            let now = self.left().len();
            monitor.advance_by(left.saturating_sub(now));
            left = now;
        }
        self.forget();
        Ok(())
    }

    /// Its jobs that have not ended.
    fn left(&self) -> Vec<Key> {
        let store = Store(self.root.clone());
        let ended = [Shelf::Finished, Shelf::Failed].map(|shelf| store.list(shelf));
        self.keys
            .iter()
            .copied()
            .filter(|key| ended.iter().all(|keys| !keys.contains(key)))
            .collect()
    }

    fn cancel(self) -> Result<(), Error> {
        call(&mut self.command("scancel")).map(|_| self.forget())
    }

    /// `squeue` or `scancel` for this array, without filters such as `SQUEUE_STATES` that hide it.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(["--name", &self.name]);
        command.args(self.clusters.iter().map(|clusters| format!("--clusters={clusters}")));
        let prefix = format!("{}_", program.to_uppercase());
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with(&prefix) {
                command.env_remove(name);
            }
        }
        command
    }

    fn forget(&self) {
        // If it stays, the next runner finds that it has ended.
        fs::remove_file(Self::folder(&Store(self.root.clone())).join(ARRAY_FILE)).ok();
    }
}

/// The value of the last `--clusters`, `--cluster` or `-M` among options for `sbatch`.
fn named_clusters(options: &[String]) -> Option<String> {
    options.iter().enumerate().rev().find_map(|(at, option)| match option.split_once('=') {
        Some(("--clusters" | "--cluster", value)) => Some(value.into()),
        _ if ["--clusters", "--cluster", "-M"].contains(&&**option) => options.get(at + 1).cloned(),
        _ => option.strip_prefix("-M").map(Into::into),
    })
}

/// Whether `squeue` printed a job. It names each cluster that it is asked about, even an idle one.
fn lists_jobs(listed: &str) -> bool {
    listed.lines().any(|line| !line.trim().is_empty() && !line.starts_with("CLUSTER:"))
}

/// What one of Slurm's commands prints.
fn call(command: &mut Command) -> Result<String, Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let failed = |why: &str| Error::Slurm(format!("{name} failed: {}", why.trim()));
    let answer = command.output().map_err(|cause| failed(&cause.to_string()))?;
    match answer.status.success() {
        true => Ok(String::from_utf8_lossy(&answer.stdout).into()),
        false => Err(failed(&String::from_utf8_lossy(&answer.stderr))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cluster_is_found_in_each_spelling() {
        let find =
            |options: &str| named_clusters(&Vec::from_iter(options.split(' ').map(Into::into)));
        for options in ["--clusters=b --time=5", "-Ma --cluster=b", "-M b", "-Mb", "--clusters b"] {
            assert_eq!(find(options).as_deref(), Some("b"), "{options}");
        }
        assert_eq!(find("--cluster-constraint=b --mem=1G"), None);
    }

    #[test]
    fn the_name_of_a_cluster_is_no_job() {
        assert!(!lists_jobs("") && !lists_jobs("CLUSTER: a\n\nCLUSTER: b\n"));
        assert!(lists_jobs("CLUSTER: a\n  7_[0-3] short catlens- ada PD 0:00 1 (Priority)\n"));
    }
}
