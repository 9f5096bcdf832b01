"""The suites. Each makes cases, and says how a method's results on them are judged."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import Generator

from . import measures
from .colour import Array, Picture
from .compose import KINDS, Frame
from .grades import drift, retouch
from .inputs import Inputs
from .measures import error
from .methods import Method, Result

Figures = dict[str, float]


class Case(NamedTuple):
    name: str
    source: Picture
    example: Picture
    # Given the result for this source and example, and the method in case it must run again.
    judge: Callable[[Result, Method], Figures]
    truth: Picture | None = None

    def run(self, method: Method) -> tuple[Picture, Figures]:
        result = method(self.source, self.example)
        return result.picture, self.judge(result, method)


def damage(source: Picture, result: Picture) -> Figures:
    return {
        "grain": measures.grain(source, result),
        "reversed": measures.reversed_edges(source, result),
    }


def known_case(name: str, source: Picture, example: Picture, truth: Picture) -> Case:
    def judge(result: Result, _method: Method) -> Figures:
        return {"error": error(result.picture, truth)}

    return Case(name, source, example, judge, truth)


def look_case(name: str, source: Picture, example: Picture) -> Case:
    def judge(result: Result, _method: Method) -> Figures:
        return {
            "distance": measures.distance(result.picture, example),
            "foreign": measures.foreign(result.picture, example),
            "ssim": measures.ssim(source, result.picture),
            **damage(source, result.picture),
        }

    return Case(name, source, example, judge)


def steady_case(name: str, scene: Picture, example: Picture) -> Case:
    """The camera pans by 1%, and something small and vivid enters at the top."""
    pan, spot = max(scene.shape[1] // 100, 1), max(scene.shape) // 25
    panned = scene[:, pan:].copy()
    panned[:spot, :spot] = (0.95, 0.1, 0.15)

    def judge(result: Result, method: Method) -> Figures:
        again = method(panned, example).picture
        return {"flicker": error(result.picture[spot:, pan:], again[spot:, :-pan])}

    return Case(name, scene[:, :-pan], example, judge)


def shoot_case(kind: str, frame: Frame, hero: Picture, source: Picture) -> Case:
    noticeable = 0.5  # CIEDE2000
    truth = frame.picture
    # A frame in which no subject was found is judged whole.
    subject = frame.subject if frame.subject.any() else ~frame.subject

    def judge(result: Result, method: Method) -> Figures:
        def off(picture: Picture, where: Array) -> float:
            return error(picture[where], truth[where])

        left = off(result.picture, subject)
        figures = {
            "error": left,
            "harm": off(method(truth, hero).picture, subject),
            "worse": 100 * float(left > off(source, subject) + noticeable),
        }
        if not subject.all():
            figures["backdrop"] = off(result.picture, ~subject)
        if frame.skin is not None:
            tone = measures.skin_tone(truth[frame.skin])
            figures[f"skin.{tone}"] = off(result.picture, frame.skin)
        if kind:
            figures[f"error.{kind}"] = left
        if result.confidence is not None:
            figures["confidence"] = result.confidence
        return figures

    return Case(frame.name, source, hero, judge, truth)


def people_case(name: str, source: Picture, skin: Array, example: Picture) -> Case:
    tone = measures.skin_tone(source[skin])

    def judge(result: Result, _method: Method) -> Figures:
        lightness, hue = measures.skin_shift(source[skin], result.picture[skin])
        return {
            "lightness": lightness,
            f"lightness.{tone}": lightness,
            "hue": hue,
            f"hue.{tone}": hue,
            "palette": measures.palette_reached(source, example, result.picture),
            **damage(source, result.picture),
        }

    return Case(name, source, example, judge)


def auto_case(name: str, source: Picture, example: Picture, relation: str) -> Case:
    def judge(result: Result, _method: Method) -> Figures:
        if result.chosen is None:
            return {}
        matched = result.chosen in ("match", "light")
        return {f"wrong.{relation}": 100 * float(matched == (relation == "unrelated"))}

    return Case(name, source, example, judge)


def with_heroes(frames: list[Frame]) -> Iterator[tuple[Frame, Picture]]:
    """Each frame, with the one before it as its example."""
    return ((frame, frames[index - 1].picture) for index, frame in enumerate(frames))


def look(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how near an unrelated example's colours the result comes, and at what damage"""
    return (look_case(*pair) for pair in inputs.pairs(rng))


def match(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how well a retouched frame is restored from another framing of its scene"""
    for name, scene, _ in inputs.pairs(rng):
        scene = scene[:, :: rng.choice([-1, 1])]
        rows, columns = len(scene) // 5, scene.shape[1] // 5
        truth, example = scene[rows:, columns:], scene[:-rows, :-columns]
        # The mirror keeps a method from comparing pixel with pixel.
        yield known_case(name, retouch(truth, rng), np.fliplr(example), truth)


def grade(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how well a grade is copied from a graded, mirrored copy of the source"""
    for name, source, _ in inputs.pairs(rng):
        truth = retouch(source, rng)
        yield known_case(name, source, np.fliplr(truth), truth)


def steady(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how much the result changes when the source hardly does"""
    return (steady_case(*pair) for pair in inputs.pairs(rng))


def shoot(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how well drifting light is corrected from a frame with another subject"""
    for kind, frames in inputs.series(rng, KINDS):
        for frame, hero in with_heroes(frames):
            yield shoot_case(kind, frame, hero, drift(frame.picture, rng))


def people(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how far skin moves under an unrelated example, and how much of its palette is taken"""
    return (people_case(*portrait) for portrait in inputs.portraits(rng))


def film(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how well a film's look is copied from an unrelated photograph on that film"""
    for (name, source, other), (stock, develop) in zip(inputs.pairs(rng), inputs.films(rng)):
        yield known_case(f"{stock}/{name}", source, develop(other), develop(source))


def auto(inputs: Inputs, rng: Generator) -> Iterator[Case]:
    """how often bhl misjudges whether two pictures that do not align belong together"""
    for _, frames in inputs.series(rng, ["products"]):
        for frame, hero in with_heroes(frames):
            yield auto_case(frame.name, drift(frame.picture, rng), hero, "set")
    for name, scene, other in inputs.pairs(rng):
        left, right = np.array_split(scene, 2, axis=1)
        yield auto_case(f"{name}/halves", drift(left, rng), right, "scene")
        yield auto_case(name, scene, other, "unrelated")


SUITES = {s.__name__: s for s in (look, match, grade, steady, shoot, people, film, auto)}


def cases(suite: str, inputs: Inputs, seed: int) -> Iterator[Case]:
    """A suite's cases depend on the seed, but not on which other suites are run."""
    return SUITES[suite](inputs, np.random.default_rng([seed, crc32(suite.encode())]))


def bhl_options(suite: str, given: list[str]) -> list[str]:
    """Of two values for one option, vips takes the later."""
    return ["--intent=look", *given] if suite == "look" else given
