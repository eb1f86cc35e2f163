"""A real, throw-away SLURM on this machine: nodes n1 and n2, with 2 CPUs each whatever the
hardware. It needs root and Debian's slurmctld, slurmd, slurm-client and munge, but neither systemd
nor cgroups. SLURM's resolver also needs an IPv4 address besides 127.0.0.1.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from harness import PROGRAM, call
from runs import wait_until

PROGRAMS = "munged", "mungekey", "slurmctld", "slurmd", "sbatch"
SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin"

CONFIGURATION = """
ClusterName=mini
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
{binding}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/state/pid
SlurmdPidFile={folder}/%n/pid
SlurmdSpoolDir={folder}/%n/spool
SlurmdLogFile={folder}/%n/steps.log
TmpFS={folder}/%n/tmp
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MessageTimeout=30
KillWait=5
MailProg=/bin/true
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=2
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=2
PartitionName=main Nodes=n1,n2 Default=YES
"""

# Both nodes are one host, whose shared-memory files would collide: use TCP on loopback.
OPEN_MPI = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


def obstacle():
    """Why no cluster can be started here, or None."""
    missing = [name for name in PROGRAMS if not shutil.which(name, path=SEARCH_PATH)]
    if missing:
        return f"SLURM is not installed (no {', '.join(missing)})"
    return "only root can start SLURM" if os.geteuid() != 0 else None


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.daemons = []
        # Variables of an enclosing job would steer the commands to that job.
        foreign = "SLURM", "SBATCH", "SRUN", "SQUEUE", "SCANCEL", "SINFO"
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        self.environment |= OPEN_MPI | {
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": f"{PROGRAM.parent}:{SEARCH_PATH}",
        }

    def call(self, *command, **options):
        return call(*command, env=self.environment, **options)

    def start(self):
        folder = self.folder
        for part in "state", "n1/spool", "n1/tmp", "n2/spool", "n2/tmp":
            (folder / part).mkdir(parents=True)
        self._configure()
        self.call("mungekey", "--create", f"--keyfile={folder}/munge.key")
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munge_socket = f"--socket={folder}/munge.socket"
        self._launch(
            "munged", "--foreground", "--force", "--origin=127.0.0.1", munge_socket, *files
        )
        self._wait_for("MUNGE:", "munge", "--no-input", munge_socket)
        self._launch("slurmctld", "-D", "-c")
        for node in "n1", "n2":
            self._launch("slurmd", "-D", "-c", "-N", node)
        self._wait_for("2 idle\n", "sinfo", "--noheader", "--format=%D %T")

    def stop(self):
        for daemon in reversed(self.daemons):
            daemon.terminate()
            try:
                daemon.wait(20)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()

    def cancel_jobs(self):
        self.call("scancel", "--partition=main")
        wait_until(lambda: not self.call("squeue", "--noheader").stdout, "all jobs have ended")

    def _configure(self):
        host = socket.gethostname()
        # SLURM binds to all addresses or to that of the host name; prefer the latter if loopback.
        binding = ""
        with contextlib.suppress(socket.gaierror):
            if socket.gethostbyname(host) == "127.0.0.1":
                binding = "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny"
        text = CONFIGURATION.format(
            host=host.split(".")[0], ports=free_ports(3), binding=binding, folder=self.folder
        )
        (self.folder / "slurm.conf").write_text(text)

    def _launch(self, *command):
        with (self.folder / "daemons.log").open("a") as log:
            self.daemons.append(
                subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.environment
                )
            )

    def _wait_for(self, answer, *command):
        def is_ready():
            all_alive = all(daemon.poll() is None for daemon in self.daemons)
            assert all_alive, (self.folder / "daemons.log").read_text()
            return self.call(*command, status=None).stdout.startswith(answer)

        wait_until(is_ready, f"{command[0]} answers {answer!r}", seconds=120)


@contextlib.contextmanager
def running_cluster():
    # A short path, as it holds sockets.
    with tempfile.TemporaryDirectory(prefix="slurm", dir="/tmp") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
