"""Where training runs: devices, a bare node, several processes, and beside a user's Accelerate."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState, GradientState, PartialState

from blackgram import BlackgramError, Database
from blackgram.training.fit import devices
from blackgram.training.models.card import Card
from blackgram.training.models.devices import pick_device
from support.models import QUICK, trained_folder


def test_one_process_can_use_one_device_after_another(monkeypatch):
    monkeypatch.setattr(devices, "pick_device", torch.device)
    monkeypatch.setattr(torch.cuda, "set_device", lambda device: None)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    monkeypatch.setattr("accelerate.accelerator.is_bf16_available", lambda _: True)
    for name, precision in [("cuda:1", "bf16"), ("cpu", "no"), ("mps", "no"), ("cuda:0", "bf16")]:
        with devices.accelerator_on(name) as accelerator:
            assert (str(accelerator.device), accelerator.mixed_precision) == (name, precision)


@pytest.fixture
def machine(monkeypatch):
    """Pretends to have these devices, and to be the last of so many of torchrun's processes."""

    def pretend(gpus=0, mps=False, processes=None, nccl=True):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
        monkeypatch.setattr(torch.cuda, "set_device", lambda device: None)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: nccl)
        monkeypatch.setattr(devices, "Accelerator", dict)  # it would wait for the others
        if processes:
            monkeypatch.setenv("WORLD_SIZE", "8")
            monkeypatch.setenv("LOCAL_WORLD_SIZE", str(processes))
            monkeypatch.setenv("LOCAL_RANK", str(processes - 1))

    return pretend


@pytest.mark.parametrize(
    ("name", "here", "device", "backend"),
    [
        ("auto", {"gpus": 2, "processes": 2}, "cuda:1", "nccl"),
        ("cuda", {"gpus": 2, "processes": 2, "nccl": False}, "cuda:1", "gloo"),
        ("cuda:1", {"gpus": 2, "processes": 1}, "cuda:1", "nccl"),
        ("cpu", {"gpus": 1, "processes": 2}, "cpu", "gloo"),
        ("auto", {"mps": True, "processes": 2}, "cpu", "gloo"),
    ],
)
def test_what_a_process_gets_under_torchrun(machine, name, here, device, backend):
    machine(**here)
    with devices.accelerator_on(name) as asked:
        assert os.environ["ACCELERATE_TORCH_DEVICE"] == device
        assert asked["kwargs_handlers"][-1].backend == backend


@pytest.mark.parametrize(
    ("name", "here", "message"),
    [
        ("cuda:0", {"gpus": 2}, "on one GPU"),
        ("auto", {"gpus": 1}, "--nproc-per-node 1"),
        ("mps", {"mps": True}, "cannot train together on MPS"),
        ("cuda", {}, "finds no cuda"),
    ],
)
def test_what_processes_cannot_share_is_refused(machine, name, here, message):
    machine(**here, processes=2)
    with pytest.raises(BlackgramError, match=message), devices.accelerator_on(name):
        pass


def test_a_gpus_number_as_people_and_launchers_write_it(machine, monkeypatch):
    machine(gpus=2)
    monkeypatch.setenv("LOCAL_RANK", "-1")
    assert [pick_device(name).index for name in ("cuda:01", "cuda:00", "cuda")] == [1, 0, 0]
    for name in ("cuda:", "cuda:-1", "cuda:256", "cuda:١"):
        with pytest.raises(BlackgramError, match="is unknown"):
            pick_device(name)


def test_a_users_accelerator_and_a_training_leave_each_other_alone(tmp_path, monkeypatch):
    alone = trained_folder(tmp_path, name="alone", **QUICK)
    assert PartialState._shared_state == {}
    for singleton in (PartialState, AcceleratorState, GradientState):
        monkeypatch.setattr(singleton, "_shared_state", {})
    theirs = Accelerator(cpu=True, mixed_precision="bf16", gradient_accumulation_steps=4)
    theirs.sync_gradients = False
    monkeypatch.setenv("ACCELERATE_GRADIENT_ACCUMULATION_STEPS", "8")
    monkeypatch.setenv("ACCELERATE_USE_DEEPSPEED", "true")
    monkeypatch.setenv("ACCELERATE_TORCH_DEVICE", "meta")
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "2")
    variables = dict(os.environ)
    beside = trained_folder(tmp_path, name="beside", **QUICK)
    assert len({(one / "weights.safetensors").read_bytes() for one in (alone, beside)}) == 1
    assert dict(os.environ) == variables
    assert (theirs.gradient_accumulation_steps, theirs.sync_gradients) == (4, False)
    assert theirs.mixed_precision == AcceleratorState().mixed_precision == "bf16"


@pytest.fixture(scope="module")
def node(_stored_once, tmp_path_factory):
    """The folder in which bare_node.py has run, and what it printed."""
    folder = tmp_path_factory.mktemp("node")
    database = Database(shutil.copy(_stored_once, folder), threads=1)
    database.prepare(folder / "arms")
    database.path.unlink()
    command = [sys.executable, "-P", Path(__file__).with_name("bare_node.py")]
    env = os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def reports(path):
    return list(zip(*map(json.loads, path.read_text().splitlines()), strict=True))


def test_a_bare_node_trains_and_resumes_after_a_kill(node):
    folder, _ = node
    assert reports(folder / "killed-0.jsonl")[0] == (1, 2, 3, 4, 5, 6)
    origin = Card.read(folder / "killed").origin
    assert (origin.arm, origin.run, origin.ratio) == ("filtered", "base", 0.3)


def test_two_processes_take_different_batches_and_the_same_steps(node):
    folder, printed = node
    _, batches, weights = reports(folder / "shared-0.jsonl")
    _, other_batches, other_weights = reports(folder / "shared-1.jsonl")
    assert batches != other_batches
    assert weights == other_weights and len(set(weights)) == 6
    assert Card.read(folder / "shared").settings["processes"] == 2
    assert printed.count("Trained shared") == 1
