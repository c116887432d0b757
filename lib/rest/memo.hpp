#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace mergebot::rest {

/// A thread-safe map of small things that can be learnt again. It starts afresh when it is full.
template <typename Value>
class Memo {
 public:
  [[nodiscard]] std::optional<Value> find(const std::string& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  void remember(const std::string& key, Value value) {
    const std::lock_guard lock(mutex_);
    if (values_.size() >= capacity) values_.clear();
    values_.insert_or_assign(key, std::move(value));
  }

  void forget(const std::string& key) {
    const std::lock_guard lock(mutex_);
    values_.erase(key);
  }

 private:
  static constexpr std::size_t capacity = 10'000;

  mutable std::mutex mutex_;
  std::map<std::string, Value> values_;
};

}  // namespace mergebot::rest
