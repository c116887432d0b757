#include "http/proxy.hpp"

#include <arpa/inet.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/errors.hpp"

namespace mergebot::http {
namespace {

bool in_range(const std::string& host, const std::string& network, std::string_view prefix_length) {
  const std::string ours = address_bytes(host);
  const std::string theirs = address_bytes(network);
  std::size_t bits = 0;
  const char* const last = prefix_length.data() + prefix_length.size();
  const auto [end, error] = std::from_chars(prefix_length.data(), last, bits);
  if (error != std::errc() || end != last) return false;
  if (ours.empty() || ours.size() != theirs.size() || bits > ours.size() * 8) return false;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if (((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

bool entry_covers(std::string_view entry, const Url& url) {
  if (entry == "*") return true;
  if (const std::size_t slash = entry.find('/'); slash != std::string_view::npos) {
    return in_range(url.host, std::string(entry.substr(0, slash)), entry.substr(slash + 1));
  }
  if (entry == url.host || entry == "[" + url.host + "]" || entry == host_and_port(url.host, url.port)) return true;
  if (!address_bytes(url.host).empty()) return false;
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  const std::string domain = (entry.starts_with('.') ? "" : ".") + std::string(entry);
  return ("." + url.host).ends_with(domain) || ("." + host_and_port(url.host, url.port)).ends_with(domain);
}

}  // namespace

std::optional<Url> parse_proxy(std::string_view text) {
  if (text.empty()) return std::nullopt;
  auto proxy = parse_url((contains(text, "://") ? "" : "http://") + std::string(text));
  if (!proxy || proxy->scheme != "http") {
    throw InputError(
        "HTTPS_PROXY must look like http://host:port or http://user:password@host:port, with any special character "
        "in the password percent-encoded");
  }
  return proxy;
}

std::string basic_authorization(const Url& proxy) {
  const std::string plain = proxy.user + ":" + proxy.password;
  std::string encoded(plain.size() / 3 * 4 + 5, '\0');
  encoded.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                                 reinterpret_cast<const unsigned char*>(plain.data()), static_cast<int>(plain.size())));
  return "Basic " + encoded;
}

bool bypasses_proxy(std::string_view no_proxy, const Url& url) {
  const std::string list = replace_all(lower(no_proxy), " ", ",");
  return std::ranges::any_of(split(list, ","),
                             [&](std::string_view entry) { return !entry.empty() && entry_covers(entry, url); });
}

std::string address_bytes(const std::string& host) {
  std::array<char, sizeof(in6_addr)> bytes{};
  if (inet_pton(AF_INET, host.c_str(), bytes.data()) == 1) return {bytes.data(), sizeof(in_addr)};
  if (inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1) return {bytes.data(), sizeof(in6_addr)};
  return {};
}

}  // namespace mergebot::http
