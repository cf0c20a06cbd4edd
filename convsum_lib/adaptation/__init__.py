"""The nine methods of Sandu et al. (2010), and some that go further, as scikit-learn estimators.

Each has ``fit(X, y, sample_domain=)``: a negative domain is the target, and an unknown label is -1.
"""

from convsum_lib.adaptation.base import logistic
from convsum_lib.adaptation.baselines import InDomain, Merge, Transfer
from convsum_lib.adaptation.combined import Combined
from convsum_lib.adaptation.coral import Coral
from convsum_lib.adaptation.correspondence import SCL, Correspondence, SCLSmall
from convsum_lib.adaptation.few_labels import CautiousPred, CorrectedSCL
from convsum_lib.adaptation.self_training import SelfTrain
from convsum_lib.adaptation.supervised import Ensemble, FeatCopy, Pred

__all__ = [
    "SCL",
    "CautiousPred",
    "Combined",
    "Coral",
    "CorrectedSCL",
    "Correspondence",
    "Ensemble",
    "FeatCopy",
    "InDomain",
    "Merge",
    "Pred",
    "SCLSmall",
    "SelfTrain",
    "Transfer",
    "logistic",
]
