#pragma once

#include "rest/dialect.hpp"
#include "rest/pagination.hpp"
#include "rest/pipeline.hpp"

namespace mergebot::github {

inline constexpr rest::Dialect dialect{.name = "GitHub",
                                       .media_type = "application/vnd.github+json",
                                       .version_header = "X-GitHub-Api-Version",
                                       .version = "2022-11-28",
                                       .page_size_parameter = "per_page",
                                       .page_size = 100};

namespace json = rest::json;
using rest::Answer;
using rest::Call;
using rest::Credential;
using rest::FixedToken;
using rest::Listing;
using rest::path_segment;
using rest::Pipeline;

}  // namespace mergebot::github
