/// The Alignment format of the Alignment API and the Ontology Alignment Evaluation Initiative.
#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/curies.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "correspondences/xml.hpp"

namespace epitome::io {
namespace {

constexpr std::string_view head = R"(<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
         xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <Alignment>
    <xml>yes</xml>
    <level>0</level>
    <type>??</type>
    <onto1><Ontology rdf:about="{}"/></onto1>
    <onto2><Ontology rdf:about="{}"/></onto2>
)";

constexpr std::string_view cell_layout = R"(    <map>
      <Cell>
        <entity1 rdf:resource="{}"/>
        <entity2 rdf:resource="{}"/>
        <relation>=</relation>
        <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{}</measure>
      </Cell>
    </map>
)";

constexpr std::string_view tail = "  </Alignment>\n</rdf:RDF>\n";

/// `reference` as seen from `base` (RFC 3986, section 5.2).
std::string resolved(std::string_view base, std::string const& reference) {
    base = base.substr(0, base.find('#'));
    if (reference.starts_with('#')) {
        return std::string(base) + reference;
    }
    if (reference.starts_with("//")) {
        return std::string(base.substr(0, base.find(':') + 1)) + reference;
    }
    base = base.substr(0, base.find('?'));
    auto const host = base.find("//");
    auto const site = base.substr(
        0, host == std::string_view::npos ? base.find(':') + 1 : base.find('/', host + 2));
    Path folder = site.size() == base.size() ? "/" : base.substr(site.size());
    auto const path = reference.substr(0, reference.find_first_of("?#"));
    return std::string(site) +
           (path.empty() ? folder : folder.replace_filename(path)).lexically_normal().string() +
           reference.substr(path.size());
}

/// The attribute, resolved against the xml:base around it if there is one.
std::string iri_attribute(XmlDocument& xml, pugi::xml_node element, std::string_view name) {
    auto iri = xml.attribute(element, name);
    for (auto node = element; !node.empty() && !iri.empty() && !has_scheme(iri);
         node = node.parent()) {
        if (auto const base = xml.attribute(node, "base"); has_scheme(base)) {
            iri = resolved(base, iri);
        }
    }
    return iri;
}

/// The IRI that a property points to: as a resource, as a node that it holds, or as its text.
std::string iri_of(XmlDocument& xml, pugi::xml_node property) {
    auto iri = iri_attribute(xml, property, "resource");
    if (iri.empty()) {
        iri = iri_attribute(xml, property.first_child(), "about");
    }
    return iri.empty() ? xml.text(property) : iri;
}

/// RDF writes a property as an element or as an attribute.
std::string property_of(XmlDocument& xml, pugi::xml_node cell, std::string_view name) {
    auto const element = child_named(cell, name);
    return element.empty() ? xml.attribute(cell, name) : iri_of(xml, element);
}

/// Empty for one of EDOAL's compound expressions, which is no single element.
std::string entity_of(XmlDocument& xml, pugi::xml_node cell, std::string_view side) {
    auto const entity = child_named(cell, side);
    auto iri = iri_of(xml, entity);
    if (iri.empty() && entity.first_child().first_child().empty()) {
        xml.refuse(cell, fmt::format("this Cell has no {} with an rdf:resource", side));
    }
    return name_for_iri(std::move(iri));
}

double confidence_of(XmlDocument& xml, pugi::xml_node cell) {
    auto const text = property_of(xml, cell, "measure");
    auto const value = text.empty() ? 1 : parse_decimal(text);
    if (!value) {
        auto const measure = child_named(cell, "measure");
        xml.refuse(measure.empty() ? cell : measure,
                   fmt::format("the measure {} is not a number", excerpt(text)));
    }
    return *value;
}

void note_ontology(XmlDocument& xml, pugi::xml_node property, std::map<std::string, int>& counts) {
    auto const iri = iri_of(xml, property);
    auto const is_blank = [](unsigned char byte) { return byte <= ' '; };
    if (iri.find(':') != std::string::npos && is_utf8(iri) && std::ranges::none_of(iri, is_blank)) {
        ++counts[iri];
    }
}

std::string commonest(std::map<std::string, int> const& counts, std::string const& fallback) {
    auto const most =
        std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; });
    return most == counts.end() ? fallback : xml_escaped(most->first);
}

}  // namespace

Inputs read_alignment(InputFile& file, ReadingNotes& notes) {
    auto const& path = file.path;
    XmlDocument xml(file.bytes, path);
    auto const alignments = xml.all("Alignment");
    auto const cells = xml.all("Cell");
    if (alignments.empty() && cells.empty()) {
        throw InputError({path.string()}, "this XML has no Alignment element: it is no alignment");
    }
    for (auto const alignment : alignments) {
        auto const [first, second] =
            notes.swaps_sides ? std::pair("onto2", "onto1") : std::pair("onto1", "onto2");
        note_ontology(xml, child_named(alignment, first), notes.vocabulary.source_ontologies);
        note_ontology(xml, child_named(alignment, second), notes.vocabulary.target_ontologies);
    }
    PairList pairs;
    PairList undecided;
    for (auto const cell : cells) {
        auto const relation = property_of(xml, cell, "relation");
        bool const votes = states_equivalence(relation);
        if (votes || relation == "?") {
            auto const source = entity_of(xml, cell, "entity1");
            auto const target = entity_of(xml, cell, "entity2");
            if (!source.empty() && !target.empty()) {
                (votes ? pairs : undecided)
                    .add({source, target, votes ? confidence_of(xml, cell) : 1});
            }
        }
    }
    auto const other_relations = cells.size() - pairs.size();
    return only({path.string(), std::move(pairs), other_relations, {}, std::move(undecided)});
}

void write_alignment_mappings(OutputFile& file, WrittenMappings const& mappings) {
    file.write(fmt::format(head,
                           commonest(mappings.vocabulary.source_ontologies, "urn:epitome:source"),
                           commonest(mappings.vocabulary.target_ontologies, "urn:epitome:target")));
    file.write(fmt::format("    <!-- urn:epitome:{} -->\n", mappings.job));
    mappings.for_each([&](WrittenMapping const& pair) {
        if (pair.is_negated) {
            return;
        }
        file.write(fmt::format(cell_layout, xml_escaped(reference_for_name(pair.source)),
                               xml_escaped(reference_for_name(pair.target)), pair.confidence));
    });
    file.write(tail);
}

void write_alignment(OutputFile& file, WrittenMedian const& median) {
    write_alignment_mappings(file, mappings_of(median));
}

}  // namespace epitome::io
