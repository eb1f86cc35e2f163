/// Compact IRIs, such as HP:0000518, and the prefixes that expand them.
///
/// SSSOM and RDF take only IRIs, so a name that is none is written percent-encoded under a prefix
/// of our own, which reading removes again.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace epitome::io {

/// Whether `name` starts as an absolute IRI or a compact one does.
[[nodiscard]] bool has_scheme(std::string_view name);

/// Whether `name` looks like HP:0000518, and not like a full IRI.
[[nodiscard]] bool is_unexpanded_curie(std::string_view name);

/// Each undoes the other.
[[nodiscard]] std::string iri_for_name(std::string_view name);
[[nodiscard]] std::string name_for_iri(std::string iri);

/// Whether `name_for_iri` could change an IRI that starts so.
[[nodiscard]] bool may_begin_local_name(std::string_view start);

/// As `iri_for_name`, but a plain word stays: it is a relative IRI, which other tools read as it
/// is.
[[nodiscard]] std::string reference_for_name(std::string_view name);

/// The IRI for each prefix name.
using CurieMap = std::map<std::string, std::string, std::less<>>;

/// The prefixes that SSSOM files need not declare.
[[nodiscard]] CurieMap const& built_in_prefixes();

/// Nothing if `curie` has no prefix in `map`.
[[nodiscard]] std::optional<std::string> expand_curie(std::string_view curie, CurieMap const& map);

/// Shortens names by the longest known prefix, and makes up a prefix where none fits.
class CurieWriter {
public:
    /// `known` has a prefix name for each IRI.
    explicit CurieWriter(std::map<std::string, std::string> const& known);

    [[nodiscard]] std::string shorten(std::string_view name);

    /// The prefixes used so far, without the built-in ones.
    [[nodiscard]] CurieMap declared() const;

private:
    std::string const& prefix_name_for(std::string_view iri);

    std::map<std::string, std::string, std::less<>> known_;
    std::map<std::string, std::string, std::less<>> name_of_iri_;
    CurieMap used_;
};

}  // namespace epitome::io
