#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace mergebot::engine {

/// Remembers the most recently used values. Thread-safe. Only for what can be worked out again.
template <typename Key, typename Value>
class Memo {
 public:
  explicit Memo(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::shared_ptr<const Value> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->second;
  }

  void keep(const Key& key, std::shared_ptr<const Value> value) {
    const std::scoped_lock lock(mutex_);
    erase(key);
    index_[key] = entries_.emplace(entries_.begin(), key, std::move(value));
    if (entries_.size() > capacity_) erase(Key(entries_.back().first));
  }

 private:
  using Entries = std::list<std::pair<Key, std::shared_ptr<const Value>>>;

  void erase(const Key& key) {
    if (const auto node = index_.extract(key)) entries_.erase(node.mapped());
  }

  std::size_t capacity_;
  std::mutex mutex_;
  Entries entries_;
  std::map<Key, typename Entries::iterator> index_;
};

}  // namespace mergebot::engine
