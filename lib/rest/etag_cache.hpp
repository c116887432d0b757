#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace mergebot::rest {

/// Earlier answers, to be used only once the forge has said that they still hold. The least recently used go first.
class EtagCache {
 public:
  struct Entry {
    std::string url;
    std::string etag;
    std::string link;  // a 304 need not repeat it
    std::shared_ptr<const std::string> body;
  };

  explicit EtagCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  [[nodiscard]] std::optional<Entry> find(const std::string& url);
  void store(Entry entry);

 private:
  void drop(std::list<Entry>::iterator entry);

  std::size_t max_bytes_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::list<Entry> entries_;  // the most recently used first
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_url_;
};

}  // namespace mergebot::rest
