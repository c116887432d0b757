#include "engine/facts/situations.hpp"

#include <lz4.h>

#include <boost/pfr/core.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <type_traits>

namespace mergebot::engine {
namespace {

using SharedParts = std::vector<std::shared_ptr<const void>>;

constexpr std::size_t bytes_to_keep_a_situation = 384;

struct SituationWriter : cereal::BinaryOutputArchive {
  SituationWriter(std::ostream& stream, SharedParts& parts) : BinaryOutputArchive(stream), shared(parts) {}
  SharedParts& shared;
};

struct SituationUnpacker : cereal::BinaryInputArchive {
  SituationUnpacker(std::istream& stream, const SharedParts& parts) : BinaryInputArchive(stream), next(parts.begin()) {}
  SharedParts::const_iterator next;
};

}  // namespace
}  // namespace mergebot::engine

namespace cereal {

/// By reflection, so that a new field cannot be forgotten.
template <typename Archive, typename Facts>
  requires std::is_aggregate_v<Facts> && std::is_class_v<Facts>
void serialize(Archive& archive, Facts& facts) {
  boost::pfr::for_each_field(facts, [&](auto& field) { archive(field); });
}

template <typename Shared>
void save(BinaryOutputArchive& archive, const std::shared_ptr<const Shared>& part) {
  static_cast<mergebot::engine::SituationWriter&>(archive).shared.push_back(part);
}

template <typename Shared>
void load(BinaryInputArchive& archive, std::shared_ptr<const Shared>& part) {
  part = std::static_pointer_cast<const Shared>(*static_cast<mergebot::engine::SituationUnpacker&>(archive).next++);
}

}  // namespace cereal

namespace mergebot::engine {

void Situations::keep(store::RepoId repo, Situation situation) {
  for (auto& layer : situation.layers) layer.facts.checks.clear();
  auto packed = std::make_shared<Packed>();
  std::ostringstream stream;
  SituationWriter(stream, packed->shared)(situation);

  const auto plain = stream.view();
  const auto size = static_cast<int>(plain.size());
  auto& bytes = packed->bytes;
  bytes.resize(LZ4_compressBound(size));
  bytes.resize(LZ4_compress_default(plain.data(), bytes.data(), size, static_cast<int>(bytes.size())));
  bytes.shrink_to_fit();
  packed->unpacked_size = plain.size();
  packed_.keep({repo, situation.pull().number}, packed, bytes_to_keep_a_situation + bytes.size());
}

std::optional<Situation> Situations::find(store::RepoId repo, int pull) {
  const auto packed = packed_.find({repo, pull});
  if (!packed) return std::nullopt;
  std::string plain(packed->unpacked_size, '\0');
  LZ4_decompress_safe(packed->bytes.data(), plain.data(), static_cast<int>(packed->bytes.size()),
                      static_cast<int>(plain.size()));
  std::istringstream stream(std::move(plain));
  Situation situation;
  SituationUnpacker(stream, packed->shared)(situation);
  return situation;
}

}  // namespace mergebot::engine
