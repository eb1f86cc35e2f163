/// The consensus of named alignments: what `epitome consensus` and Python's `consensus` do, but for
/// reading and writing.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "epitome/consensus/consensus.hpp"
#include "epitome/jobs/element_names.hpp"
#include "epitome/jobs/named_problem.hpp"
#include "epitome/jobs/numbered_problem.hpp"
#include "epitome/jobs/options.hpp"

namespace epitome {

/// A word of letters and digits that stands for the pair. A spreadsheet may turn the name 007 into
/// 7 or SEPT2 into a date, but it leaves this alone.
[[nodiscard]] std::string pair_id(std::string_view source, std::string_view target);

/// What a curator means by a cell such as "Yes", "n", "1" or "?", if that is clear.
[[nodiscard]] std::optional<Verdict> parse_verdict(std::string_view cell);

/// "yes", "no", "unsure", or empty for none.
[[nodiscard]] std::string_view spelling_of(Verdict verdict);

struct NamedVerdict {
    std::string source;
    std::string target;
    Verdict verdict = Verdict::none;
    std::string id = {};  ///< Empty, or a `pair_id`. It decides where the names have changed.
    Location location = {};
};

/// What people call the sources and the targets, by their names.
using ElementLabels = std::array<std::unordered_map<std::string, std::string>, 2>;

struct ConsensusRequest {
    NamedProblem problem = {};  ///< Only its inputs, base and reference are used.
    std::vector<NamedVerdict> verdicts = {};
    ElementLabels labels = {};  ///< These go before the inputs' own.

    bool one_to_one = false;
    /// Each is NAME=GLOB, or a further GLOB for the family before it. A glob is matched against an
    /// input's name, with or without its folders and its extension.
    std::vector<std::string> families = {};
    std::size_t review = 0;
    Execution execution = {};
};

[[nodiscard]] Options options_of(ConsensusRequest& request);

struct ConsensusInput {
    std::string name;
    std::string label = {};   ///< The name without the folders that all inputs share.
    std::string family = {};  ///< As declared, or else its first label. Empty if it stands alone.
    std::optional<Accuracy> accuracy = {};  ///< Against the reference, if there is one.
};

struct ConsensusReport {
    ElementNames sources;
    ElementNames targets;
    std::optional<int> base = {};  ///< What rows are counted from, if any input is rows.
    Consensus result = {};

    std::vector<ConsensusInput> inputs = {};  ///< A table of rows gives one for each row.
    std::optional<Accuracy> accuracy = {};    ///< Of the kept pairs, if there is a reference.
    std::vector<Message> warnings = {};
    /// For each source and for each target, its label or nothing. Both are empty if none has one.
    std::array<std::vector<std::string>, 2> labels = {};
    /// The pairs that have a `no`, but are not among the result's, as no input proposes them.
    std::set<std::pair<std::string, std::string>> other_rejections = {};

    [[nodiscard]] bool has_labels() const { return !labels[0].empty(); }
};

/// Throws InputError where the families or the verdicts do not fit the inputs.
[[nodiscard]] ConsensusReport run_consensus(ConsensusRequest request);

/// `ConsensusOptions::families` for inputs of these names, from `ConsensusRequest::families`.
[[nodiscard]] std::vector<std::optional<std::size_t>> declared_families(
    std::span<std::string const> declarations, std::span<std::string const> names);

/// Of the kept pairs.
[[nodiscard]] Accuracy accuracy_of(Consensus const& result, Reference const& truth);

}  // namespace epitome
