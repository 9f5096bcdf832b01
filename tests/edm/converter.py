"""bhl-edm-model, on checkpoints written here in PyTorch's format, and its model in use."""

import math
import os
import pickle
import random
import runpy
import struct
import unittest
from pathlib import Path

import programs

CONVERTER = programs.ROOT / "scripts/bhl-edm-model"
NAMES = runpy.run_path(CONVERTER)
LAYERS = ["11", "12", "21", "22", "31", "32", "33", "34", "41"]
HOURGLASS = programs.ROOT / "share/bhl/hourglass-decoder.safetensors"
# The real networks' channels after each of those layers, which the hourglass's decoder needs.
WIDTHS = dict(zip(["0", *LAYERS], [3, 16, 16, 32, 32, 64, 64, 64, 64, 128]))
PAIR = (programs.CAT, programs.COFFEE)


def opcodes(value):
    """What pushes the value on an unpickler's stack."""
    return pickle.dumps(value, protocol=2)[2:-1]


def call(module, name, *arguments):
    return f"c{module}\n{name}\n(".encode() + b"".join(arguments) + b"tR"


def tensor(key, shape):
    storage = b"(" + opcodes("storage") + b"ctorch\nFloatStorage\n" + opcodes(key) + b"tQ"
    strides = tuple(math.prod(shape[i + 1 :]) for i in range(len(shape)))
    rest = map(opcodes, (1, shape, strides, False))
    return call("torch._utils", "_rebuild_tensor_v2", storage, *rest)


def checkpoint(tensors):
    """Each storage has a value ahead of its tensor's, so that offsets count."""
    entries = b"".join(opcodes(name) + tensor(name, shape) for name, (shape, _) in tensors.items())
    state = call("collections", "OrderedDict") + b"(" + entries + b"u"
    head = b"".join(pickle.dumps(part, protocol=2) for part in (0x1950A86A20F9469CFC6C, 1001, {}))
    storages = b"".join(
        struct.pack("<Qf", len(values) // 4 + 1, 99) + values for _, values in tensors.values()
    )
    return head + b"}" + opcodes("model") + state + b"s." + pickle.dumps([*tensors], 2) + storages


def read_model(path):
    return NAMES["from_safetensors"](Path(path).read_bytes())


class Converter(programs.ProgramTest):
    def setUp(self):
        super().setUp()
        self.places = {"XDG_DATA_HOME": f"{self.folder}/own", "XDG_DATA_DIRS": f"{self.folder}/all"}
        self.expected = read_model(HOURGLASS)
        for level, depth in enumerate((1, 3, 5, 9)):
            encoder, decoder = NAMES["ENCODERS"][level], NAMES["DECODERS"][level]
            layers = LAYERS[:depth]
            self.write_network(f"wct_se_16x_new/{encoder}", f"enc{level + 1}", ["0", *layers])
            self.write_network(f"wct_se_16x_new_sd/{decoder}", f"dec{level + 1}", layers[::-1])

    def write_network(self, file, name, layers):
        numbers = random.Random(name)
        tensors = {"conv11_aux.bias": ((1,), bytes(4))}
        inputs = WIDTHS["41"] if name == "dec4" else 3
        for index, layer in enumerate(layers):
            side = 1 if layer == "0" else 3
            outputs = WIDTHS[layer] if name == "enc4" else 3
            for part, shape in (("weight", (outputs, inputs, side, side)), ("bias", (outputs,))):
                values = [numbers.uniform(-0.3, 0.5) / inputs for _ in range(math.prod(shape))]
                entry = (shape, struct.pack(f"<{len(values)}f", *values))
                tensors[f"conv{layer}.{part}"] = self.expected[f"{name}.{index}.{part}"] = entry
            inputs = outputs
        self.last_file = self.folder / f"clone/trained_models/{file}_E20.pth"
        self.last_file.parent.mkdir(parents=True, exist_ok=True)
        self.last_file.write_bytes(checkpoint(tensors))

    def convert(self, *words, status=0):
        return self.run_program(CONVERTER, *words, status=status, env=self.places).stderr.decode()

    def test_every_tensor_arrives_unchanged(self):
        self.convert("clone", "--output", "new/model")
        self.assertEqual(read_model(self.folder / "new/model"), self.expected)
        self.assertEqual(os.listdir(self.folder / "new"), ["model"])

    def test_the_operation_finds_the_user_s_model_or_the_system_s(self):
        words = ("edm_stylize", *PAIR, "out.png", "--working-size=32")
        message = self.refusal(*words, env=self.places)
        self.assertIn("own/bhl/edm.safetensors: No such file", message)
        self.assertRegex(message, r"git clone https://\S+\s+bhl-edm-model ")
        self.convert("clone")
        self.vips(*words, env=self.places)
        (self.folder / "own").rename(self.folder / "all")
        self.vips(*words, env=self.places)

    def test_threads_pipes_and_overwriting_change_no_byte(self):
        self.convert("clone", "--output=model")
        for name, *options in (
            ("edm_stylize", "--model=model", "--working-size=96"),
            ("edm_stylize", "--model=model", "--working-size=96", "--network=hourglass"),
            ("edm_transfer",),
        ):
            with self.subTest((name, *options)):
                self.vips(name, *PAIR, "expected.tif", *options, "--vips-concurrency=1")
                piped = PAIR[0].read_bytes()
                self.vips(name, "stdin", PAIR[1], "piped.tif", *options, input=piped)
                self.vips("copy", PAIR[0], "same.tif[tile]")
                self.vips(name, "same.tif", PAIR[1], "same.tif", *options, "--vips-concurrency=5")
                for out in ("piped.tif", "same.tif"):
                    self.assertEqual(self.delta_e(out, "expected.tif"), 0)

    def test_a_pickle_s_code_is_not_run(self):
        good = self.last_file.read_bytes()
        harmless = call("collections", "OrderedDict")
        for hostile in (
            call("os", "mkdir", opcodes("ran")),
            call("builtins", "exec", opcodes("open('ran', 'w')")),
            b"(" + opcodes("ran") + b"ios\nmkdir\n",
            opcodes("os") + opcodes("mkdir") + pickle.STACK_GLOBAL,
            call("collections", "OrderedDict.__init__"),
        ):
            with self.subTest(hostile):
                self.last_file.write_bytes(good.replace(harmless, hostile))
                self.assertIn("it asks to run", self.convert("clone", status=1))
                self.assertEqual(os.listdir(self.folder), ["clone"])

    def test_a_damaged_clone_is_named_and_the_old_model_stays(self):
        good = self.last_file.read_bytes()
        (self.folder / "model").write_bytes(b"old")
        for damaged in (b"", b"<html>", good[:100], good[:-200], good[:-1]):
            with self.subTest(len(damaged)):
                self.last_file.write_bytes(damaged)
                message = self.convert("clone", "--output=model", status=1)
                self.assertRegex(message, f"^bhl-edm-model: cannot read .*{self.last_file.name}")
                self.assertEqual(self.read("model"), b"old")
        self.assertIn("git clone", self.convert("elsewhere", status=1))

    def test_another_decoder_may_be_given(self):
        other = {"hourglass.0.bias": NAMES["Tensor"]((1,), bytes(4))}
        (self.folder / "decoder").write_bytes(NAMES["to_safetensors"](other))
        self.convert("clone", "--output=model", "--hourglass=decoder")
        self.assertEqual(read_model(self.folder / "model")["hourglass.0.bias"], ((1,), bytes(4)))
        for path, cause in (("missing", "No such file"), (programs.CAT, "not a safetensors")):
            self.assertIn(cause, self.convert("clone", "--hourglass", path, status=1))

    def test_only_a_file_is_replaced(self):
        os.mkfifo(self.folder / "pipe")
        for output in ("pipe", "clone"):
            self.assertIn("not a file", self.convert("clone", "--output", output, status=1))

    @unittest.skipUnless(
        {"BHL_EDM_MODEL", "BHL_EDM_UPSTREAM"} <= os.environ.keys(), "needs the real weights"
    )
    def test_the_real_clone_gives_the_real_model(self):
        self.convert(os.environ["BHL_EDM_UPSTREAM"], "--output=model")
        expected = read_model(os.environ["BHL_EDM_MODEL"]) | read_model(HOURGLASS)
        self.assertTrue(read_model(self.folder / "model") == expected)


if __name__ == "__main__":
    unittest.main()
