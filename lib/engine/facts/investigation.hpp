#pragma once

#include "engine/facts/ports.hpp"

/// Fetches what a diagnosis lacks.
namespace mergebot::engine {

/// Fetches what classify() asks for until it asks for nothing new. Returns what is still lacking.
DiagnosisNeeds investigate(const FactPorts& ports, const Comparison& comparison, std::vector<Check>& checks,
                           int& logs_left);

/// Classifies the checks by what is stored, and leaves what is lacking to a task. Makes no request.
void diagnose_from_store(const FactPorts& ports, Situation& situation);

/// For a command whose answer should name every cause: reads up to `most_logs` first.
void diagnose_in_line(const FactPorts& ports, Situation& situation, int most_logs = 8);

}  // namespace mergebot::engine
