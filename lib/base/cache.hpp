#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace mergebot {

/// Remembers the most recently used values, up to a total weight. Thread-safe. Only for what can be learnt again.
template <typename Key, typename Value>
class Cache {
 public:
  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::shared_ptr<const Value> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  void keep(const Key& key, std::shared_ptr<const Value> value, std::size_t weight = 1) {
    const std::scoped_lock lock(mutex_);
    erase(key);
    // One huge value is not worth everything else.
    if (weight > (capacity_ + 1) / 2) return;
    index_[key] = entries_.insert(entries_.begin(), {key, std::move(value), weight});
    weight_ += weight;
    while (weight_ > capacity_) erase(entries_.back().key);
  }

  void forget(const Key& key) {
    const std::scoped_lock lock(mutex_);
    erase(key);
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const Value> value;
    std::size_t weight;
  };

  void erase(const Key& key) {
    const auto node = index_.extract(key);
    if (!node) return;
    weight_ -= node.mapped()->weight;
    entries_.erase(node.mapped());
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::size_t weight_ = 0;
  std::list<Entry> entries_;  // the most recently used first
  std::map<Key, typename std::list<Entry>::iterator> index_;
};

}  // namespace mergebot
