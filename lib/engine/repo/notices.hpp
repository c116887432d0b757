#pragma once

#include <functional>
#include <string>

#include "core/model/effect.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

/// Sends a text to a channel of the service. Throws TransientError if it may work later.
using PostNotice = std::function<void(const std::string& channel, const std::string& text)>;

/// Has an entry of the audit log sent to each channel that asks for its kind.
void raise_notices(const Transaction& tx, int number, const Audit& entry);

struct NoticePorts {
  const Repo& repo;
  const PostNotice& post;
};

[[nodiscard]] Duties<NoticePorts> notice_duties();

}  // namespace mergebot::engine
