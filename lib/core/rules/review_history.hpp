#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/rules/facts.hpp"

/// Works out what each reviewer saw and who changed a PR. What only git can say comes through a function.
namespace mergebot {

/// What is known of a PR's reviews and bases.
struct ReviewHistory {
  Sha base_tip;
  bool stacked = false;  // the base is a branch that the author can rewind, which makes the diff grow
  std::vector<Review> reviews;
  Timeline timeline;
  std::vector<BaseChange> base_changes;   // oldest first
  std::map<std::int64_t, Sha> tips_seen;  // by review: the base's tip when the bot first saw it
};

/// The base that a PR had at some time.
struct BaseThen {
  enum Kind { present, former, unknown };
  Kind kind = present;
  Sha tip;  // of a former one

  bool operator==(const BaseThen&) const = default;
};

/// Within one second the order is unknown, so `time` is taken to come before a retarget.
[[nodiscard]] BaseThen base_at(Instant time, const Pull& pull, const ReviewHistory& history);

/// Whether landing `head`, as it looked against a base at `base_tip`, would leave what landing the PR leaves.
using IsSameChange = std::function<bool(const Sha& head, const Sha& base_tip)>;

/// The standing reviews, each with how the change that it judged relates to the present one.
[[nodiscard]] std::vector<Opinion> opinions_on(const Pull& pull, const ReviewHistory& history,
                                               const IsSameChange& is_same_change);

/// The pushes that led to the PR's head, each starting where the last ended. The forge's record counts; what webhooks
/// told fills in where it stops short. A push that neither knows has no pusher. One by `bot` is the work of whoever
/// else is heard to have brought that head, by a command.
[[nodiscard]] Pushes pushes_up_to_head(const Pull& pull, const Pushes& recorded, const Pushes& heard,
                                       std::string_view bot);

enum class PushEffect {
  lasts,   // the PR holds something that this push changed
  none,    // a clean rebase or update, or a change that was dropped again
  on_base  // the base has all that the branch had then, so earlier pushes do not matter either
};

/// `pushes` is from pushes_up_to_head(). The author's own are not asked about.
[[nodiscard]] Changers changers_of(const Pull& pull, const Pushes& pushes,
                                   const std::function<PushEffect(const Push&)>& effect_of);

}  // namespace mergebot
