//! Tables of everything that a program's modules declare. Each pass adds to them.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::Hardware;
use super::term::{Binding, ConstructorId, Evidence, InstanceId, Parameter, Proof, Var};
use super::types::{ClassId, Predicate, Scheme, Type, TypeId, Types, replacing};
use crate::diagnostic::{Diagnostic, Span};
use crate::resolve::builtin::Builtin;
use crate::syntax::ast::{self, Fixity, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    /// Variables and constructors.
    Value,
    /// Types and classes.
    Type,
}

/// What a top-level name can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Variable(Var),
    Constructor(ConstructorId),
    Type(TypeId),
    Class(ClassId),
}

pub type Names<'a> = FxHashMap<(Namespace, &'a str), Entity>;

/// One source file. Its index is also the `file` of its spans.
#[derive(Default)]
pub struct Module<'a> {
    pub name: &'a str,
    pub path: &'a str,
    /// As errors quote it.
    pub text: &'a str,
    pub is_library: bool,
    pub has_scoped_type_variables: bool,
    /// The names of its functions and methods that are not to be inlined.
    pub out_of_line: FxHashSet<&'a str>,
    pub own: Rc<Names<'a>>,
    pub imports: Vec<Imported<'a>>,
    pub exports: Rc<Names<'a>>,
    /// The types of its `default` declaration.
    pub defaults: Option<Vec<Type>>,
}

/// The names that one import brings into scope.
pub struct Imported<'a> {
    pub module: ModuleId,
    pub qualifier: &'a str,
    pub is_qualified_only: bool,
    pub names: Rc<Names<'a>>,
}

pub struct Variable<'a> {
    /// Empty for a variable that the compiler made up.
    pub name: Name<'a>,
    pub fixity: Fixity,
    pub role: Role,
    /// From its signature, or else from inference.
    pub scheme: Option<Rc<Scheme>>,
    /// Where its type is declared.
    pub signature: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Local,
    Global,
    /// The selector of a record's field.
    Field(TypeId),
    Method(ClassId),
    Primitive(Builtin),
    /// `unsafeCoerce`
    Coerce,
}

pub struct Constructor<'a> {
    pub name: Name<'a>,
    pub fixity: Fixity,
    pub owner: TypeId,
    /// In terms of the owner's parameters.
    pub fields: Vec<Type>,
    pub strict: Vec<bool>,
    pub labels: Option<Vec<Var>>,
    pub is_infix: bool,
}

pub struct TypeDeclaration<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Type>,
    pub kind: Type,
    pub constructors: Vec<ConstructorId>,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    Data,
    Newtype,
    /// A synonym is converted when it is first used. Meanwhile its text is `None`.
    UnconvertedSynonym(Option<ast::Type<'a>>),
    Synonym(Type),
}

pub struct Class<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Type>,
    pub superclasses: Vec<Predicate>,
    /// Each functional dependency, as the indices of the parameters on its two sides.
    pub dependencies: Vec<[Vec<usize>; 2]>,
    pub methods: Vec<Var>,
    /// For a method, its default definition.
    pub defaults: FxHashMap<Var, Var>,
    pub instances: Vec<InstanceId>,
}

pub struct Instance {
    pub span: Span,
    pub variables: Vec<Type>,
    pub context: Vec<Predicate>,
    pub head: Predicate,
    /// For a method, its definition here.
    pub methods: FxHashMap<Var, Var>,
    /// A newtype's instance can use the methods of this one, since the newtype is erased.
    pub via: Option<Predicate>,
    /// Found when it is first needed.
    pub evidence: Option<Rc<InstanceEvidence>>,
}

/// The dictionaries that an instance holds, in terms of those for its context.
pub struct InstanceEvidence {
    pub parameters: Vec<Parameter>,
    pub superclasses: Vec<Evidence>,
    pub via: Option<Evidence>,
}

/// The equations of one function, each with the place of its name.
pub type Equations<'a> = Vec<(Span, ast::Clause<'a>)>;

/// A top-level definition or a method whose type is known, and whose body is not yet checked.
pub struct Unchecked<'a> {
    pub equations: Equations<'a>,
    /// A second signature, which an instance gives its method.
    pub annotation: Option<Rc<ast::Type<'a>>>,
    /// The compiler wrote the equations, for this type.
    pub generated_for: Option<TypeId>,
}

pub struct Program<'a> {
    /// Owns the text that names point into.
    pub arena: &'a Arena<String>,
    pub hardware: Hardware,
    pub modules: Vec<Module<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub constructors: Vec<Constructor<'a>>,
    pub declarations: Vec<TypeDeclaration<'a>>,
    pub classes: Vec<Class<'a>>,
    pub instances: Vec<Instance>,
    pub proofs: Vec<Proof>,
    pub types: Types<'a>,
    pub unchecked: FxHashMap<Var, Unchecked<'a>>,
    pub checked: FxHashMap<Var, Rc<Binding>>,
    pub errors: Vec<Diagnostic>,
    /// The names that were not in scope, each with the index of its error.
    pub unbound: Vec<(Namespace, Name<'a>, usize)>,
}

/// Something that has a table in [`Program`].
pub trait Entry<'a> {
    type Id;

    fn add_to(self, program: &mut Program<'a>) -> Self::Id;
}

macro_rules! tables {
    ($($table:ident: $id:ident => $entry:ty),*) => {$(
        impl<'a> Index<$id> for Program<'a> {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.0 as usize]
            }
        }

        impl<'a> IndexMut<$id> for Program<'a> {
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$table[id.0 as usize]
            }
        }

        impl<'a> Entry<'a> for $entry {
            type Id = $id;

            fn add_to(self, program: &mut Program<'a>) -> $id {
                program.$table.push(self);
                $id(program.$table.len() as u32 - 1)
            }
        }
    )*};
}

tables!(
    modules: ModuleId => Module<'a>,
    variables: Var => Variable<'a>,
    constructors: ConstructorId => Constructor<'a>,
    declarations: TypeId => TypeDeclaration<'a>,
    classes: ClassId => Class<'a>,
    instances: InstanceId => Instance,
    proofs: Evidence => Proof
);

impl ModuleId {
    /// The module whose text has this place.
    pub fn of(span: Span) -> Self {
        Self(span.file.into())
    }
}

impl<'a> Program<'a> {
    pub fn new(arena: &'a Arena<String>) -> Self {
        Self {
            arena,
            hardware: Hardware::default(),
            modules: Vec::new(),
            variables: Vec::new(),
            constructors: Vec::new(),
            declarations: Vec::new(),
            classes: Vec::new(),
            instances: Vec::new(),
            proofs: Vec::new(),
            types: Types::new(),
            unchecked: FxHashMap::default(),
            checked: FxHashMap::default(),
            errors: Vec::new(),
            unbound: Vec::new(),
        }
    }

    pub fn add<E: Entry<'a>>(&mut self, entry: E) -> E::Id {
        entry.add_to(self)
    }

    pub fn variable(&mut self, name: Name<'a>, role: Role) -> Var {
        self.add(Variable {
            name,
            fixity: Fixity::DEFAULT,
            role,
            scheme: None,
            signature: None,
        })
    }

    /// A local variable that no program can name.
    pub fn temporary(&mut self, span: Span) -> Var {
        self.variable(Name { text: "", span }, Role::Local)
    }

    pub fn declare_type_of(&mut self, var: Var, scheme: Scheme, span: Span) {
        self[var].scheme = Some(Rc::new(scheme));
        self[var].signature = Some(span);
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Diagnostic::new(span, message));
    }

    /// `None` once there is an error, for `?` to stop at.
    pub fn is_sound(&self) -> Option<()> {
        self.errors.is_empty().then_some(())
    }

    pub fn in_library(&self, span: Span) -> bool {
        self[ModuleId::of(span)].is_library
    }

    pub fn name(&self, entity: Entity) -> Name<'a> {
        match entity {
            Entity::Variable(id) => self[id].name,
            Entity::Constructor(id) => self[id].name,
            Entity::Type(id) => self[id].name,
            Entity::Class(id) => self[id].name,
        }
    }

    /// The key of an entity in [`Names`].
    pub fn key(&self, entity: Entity) -> (Namespace, &'a str) {
        let namespace = match entity {
            Entity::Variable(_) | Entity::Constructor(_) => Namespace::Value,
            Entity::Type(_) | Entity::Class(_) => Namespace::Type,
        };
        (namespace, self.name(entity).text)
    }

    /// The constructors and fields of a type, or the methods of a class.
    pub fn members(&self, entity: Entity) -> Vec<Entity> {
        match entity {
            Entity::Class(id) => self[id]
                .methods
                .iter()
                .copied()
                .map(Entity::Variable)
                .collect(),
            Entity::Type(id) => {
                let constructors = self[id].constructors.iter();
                let labels = constructors
                    .clone()
                    .flat_map(|&each| self[each].labels.iter().flatten());
                let labels = labels.copied().map(Entity::Variable);
                constructors
                    .copied()
                    .map(Entity::Constructor)
                    .chain(labels)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn is_newtype(&self, constructor: ConstructorId) -> bool {
        matches!(self[self[constructor].owner].form, Form::Newtype)
    }

    /// A declared type, applied to its own parameters.
    pub fn applied_to_parameters(&mut self, id: TypeId) -> Type {
        self.types
            .named(id, &self.declarations[id.0 as usize].parameters)
    }

    /// What `predicate` implies directly.
    pub fn superclasses(&mut self, predicate: &Predicate) -> Vec<Predicate> {
        let class = &self.classes[predicate.class.0 as usize];
        let substitution = replacing(&class.parameters, &predicate.args);
        class
            .superclasses
            .iter()
            .map(|each| self.types.substitute_in(each, &substitution))
            .collect()
    }

    /// The instance that `predicate` is a case of, and what its context then asks for.
    pub fn find_instance(&mut self, predicate: &Predicate) -> Option<(InstanceId, Vec<Predicate>)> {
        let (id, substitution) = self[predicate.class].instances.iter().find_map(|&id| {
            let Instance {
                variables, head, ..
            } = &self[id];
            Some((
                id,
                self.types
                    .matching(variables, &head.args, &predicate.args)?,
            ))
        })?;
        let context = self.instances[id.0 as usize].context.iter();
        Some((
            id,
            context
                .map(|each| self.types.substitute_in(each, &substitution))
                .collect(),
        ))
    }
}
