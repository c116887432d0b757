#pragma once

namespace mergebot {

enum class MergeMode { plain, green, ignore_current, force };

}  // namespace mergebot
