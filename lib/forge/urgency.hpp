#pragma once

namespace mergebot::forge {

/// A fifth of the allowance is kept for `landing`; `cosmetic` calls give way well before that.
enum class Urgency { cosmetic, normal, landing };

}  // namespace mergebot::forge
