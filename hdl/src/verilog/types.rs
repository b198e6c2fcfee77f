//! What rust-hdl's type descriptors say about fields and enums.

use reduceron_formats::{Atom, Field, bits_for};
use rust_hdl::prelude::{Synth, TypeDescriptor, TypeKind};

use crate::ports::AtomBits;

/// An atom's fields overlap, so its descriptor cannot list them, and it stays one signal.
const ATOM_FIELDS: [(&str, Field); 12] = [
    ("payload", Atom::PAYLOAD),
    ("kind", Atom::KIND),
    ("address", Atom::ADDRESS),
    ("id", Atom::ID),
    ("id_rest", Atom::ID_REST),
    ("long_id", Atom::LONG_ID),
    ("line", Atom::LINE),
    ("far", Atom::FAR),
    ("far_wide", Atom::FAR_WIDE),
    ("thunk", Atom::THUNK),
    ("wide", Atom::WIDE),
    ("shared", Atom::SHARED),
];

/// A part of a type, or the whole.
pub struct Part<'a> {
    /// The fields that lead to it, each after a `$`.
    pub path: String,
    pub bits: Field,
    pub descriptor: &'a TypeDescriptor,
}

pub fn is_atom(descriptor: &TypeDescriptor) -> bool {
    descriptor.name == AtomBits::descriptor().name
}

fn width(descriptor: &TypeDescriptor) -> usize {
    match &descriptor.kind {
        TypeKind::Bits(width) | TypeKind::Signed(width) => *width,
        TypeKind::Enum(variants) => bits_for(variants.len()),
        TypeKind::Composite(fields) => fields.iter().map(|field| width(&field.kind)).sum(),
    }
}

/// The type itself, then its fields at every depth, lowest first.
pub fn parts(descriptor: &TypeDescriptor) -> Vec<Part<'_>> {
    let mut found = vec![Part {
        path: String::new(),
        bits: Field::new(0, width(descriptor)),
        descriptor,
    }];
    if let TypeKind::Composite(fields) = &descriptor.kind
        && !is_atom(descriptor)
    {
        let mut offset = 0;
        for field in fields {
            found.extend(parts(&field.kind).into_iter().map(|part| Part {
                path: format!("${}{}", field.fieldname, part.path),
                bits: Field::new(offset + part.bits.offset, part.bits.width),
                ..part
            }));
            offset += width(&field.kind);
        }
    }
    found
}

impl Part<'_> {
    pub fn is_struct(&self) -> bool {
        matches!(self.descriptor.kind, TypeKind::Composite(_)) && !is_atom(self.descriptor)
    }

    /// Names for its fields, when it is written as one signal.
    pub fn named_fields(&self) -> Vec<(String, Field)> {
        let name = &self.descriptor.name;
        if is_atom(self.descriptor) {
            let named = |(field, bits)| (format!("{name}${field}"), bits);
            return ATOM_FIELDS.map(named).into();
        }
        let fields = parts(self.descriptor).into_iter().skip(1);
        fields
            .map(|part| (format!("{name}{}", part.path), part.bits))
            .collect()
    }
}

/// An enum's value, with a name such as `Mode$Plain`.
#[derive(PartialEq)]
pub struct Variant {
    pub name: String,
    pub width: usize,
    pub code: usize,
}

/// Those of every enum in a type.
pub fn variants(descriptor: &TypeDescriptor) -> Vec<Variant> {
    match &descriptor.kind {
        TypeKind::Enum(names) => {
            let variant = |(code, name): (usize, &String)| Variant {
                name: name.replace("::", "$"),
                width: width(descriptor),
                code,
            };
            names.iter().enumerate().map(variant).collect()
        }
        TypeKind::Composite(fields) => fields.iter().flat_map(|it| variants(&it.kind)).collect(),
        _ => Vec::new(),
    }
}
