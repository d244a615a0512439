"""The annotation methods of Nguyen's thesis, chapters 5 and 6."""

from pictopic.annotate.cascade import CMLMI
from pictopic.annotate.feature_word_topic import FWT
from pictopic.annotate.multi_instance import MISVM
from pictopic.annotate.refinement import SceneRefiner
from pictopic.annotate.sml import SML

__all__ = ["CMLMI", "FWT", "MISVM", "SML", "SceneRefiner"]
