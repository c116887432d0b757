#include "rest/etag_cache.hpp"

#include <iterator>
#include <utility>

namespace mergebot::rest {
namespace {

std::size_t footprint(const EtagCache::Entry& entry) {
  constexpr std::size_t bookkeeping = 256;
  return bookkeeping + entry.url.size() + entry.etag.size() + entry.link.size() + entry.body->capacity();
}

}  // namespace

std::optional<EtagCache::Entry> EtagCache::find(const std::string& url) {
  const std::lock_guard lock(mutex_);
  const auto found = by_url_.find(url);
  if (found == by_url_.end()) return std::nullopt;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entries_.front();
}

void EtagCache::store(Entry entry) {
  const std::lock_guard lock(mutex_);
  if (const auto older = by_url_.find(entry.url); older != by_url_.end()) drop(older->second);
  // One huge answer is not worth everything else.
  if (footprint(entry) > max_bytes_ / 2) return;
  bytes_ += footprint(entry);
  entries_.push_front(std::move(entry));
  by_url_.emplace(entries_.front().url, entries_.begin());
  while (bytes_ > max_bytes_) drop(std::prev(entries_.end()));
}

void EtagCache::drop(std::list<Entry>::iterator entry) {
  bytes_ -= footprint(*entry);
  by_url_.erase(entry->url);
  entries_.erase(entry);
}

}  // namespace mergebot::rest
