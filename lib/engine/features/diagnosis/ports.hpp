#pragma once

#include "engine/facts/ports.hpp"
#include "engine/repo/run.hpp"

namespace mergebot::engine {

struct DiagnosisPorts : FactPorts {
  forge::CiControl& control;
};

}  // namespace mergebot::engine
