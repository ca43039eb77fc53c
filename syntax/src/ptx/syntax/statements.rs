//! The grammar of a function's body.

use super::cursor::{Cursor, Parsed, Token};
use super::{Operand, Place, Statement};

type Statements<'t> = Vec<(Place, Statement<'t>)>;

impl<'t> Cursor<'t> {
    /// What follows a function's opening brace.
    pub fn body(&mut self) -> Parsed<Statements<'t>> {
        let (mut statements, mut depth) = (Vec::new(), 0);
        while depth > 0 || !self.eat("}") {
            depth += isize::from(self.text == "{") - isize::from(self.text == "}");
            self.statement(&mut statements)?;
        }
        Ok(statements)
    }

    pub fn fragment(&mut self) -> Parsed<Statements<'t>> {
        let mut statements = Vec::new();
        while self.token != Token::End {
            self.statement(&mut statements)?;
        }
        Ok(statements)
    }

    fn statement(&mut self, statements: &mut Statements<'t>) -> Parsed<()> {
        let start = self.place();
        let statement = if self.eat(";") {
            return Ok(());
        } else if let Some(texts) = self.pragma_texts()? {
            statements.extend(texts.into_iter().map(|text| (self.since(&start), Statement::Pragma(text))));
            return Ok(());
        } else if self.eat("{") {
            Statement::Open
        } else if self.eat("}") {
            Statement::Close
        } else if self.eat(".loc") {
            self.location()?
        } else if self.token == Token::Directive {
            let linkage = self.linkage();
            let declare = |variable: super::Variable<'t>| {
                (variable.place.clone(), Statement::Variable(variable.into()))
            };
            statements.extend(self.variables(linkage)?.into_iter().map(declare));
            return Ok(());
        } else {
            let guard = if self.eat("@") { Some(self.simple_operand()?) } else { None };
            let word = self.take(Token::Word, "an instruction")?;
            if guard.is_none() && self.eat(":") {
                self.labelled(word)?
            } else {
                self.instruction(guard, word)?
            }
        };
        statements.push((self.since(&start), statement));
        Ok(())
    }

    fn location(&mut self) -> Parsed<Statement<'t>> {
        let (file, line, column) = (self.integer()?, self.integer()? as u32, self.integer()? as u32);
        // Where the code was inlined is of no use in a report that names one line.
        if self.eat(",") {
            self.expect("function_name")?;
            self.advance();
            self.displacement()?;
            [",", "inlined_at"].into_iter().try_for_each(|text| self.expect(text))?;
            (0..3).try_for_each(|_| self.integer().map(drop))?;
        }
        Ok(Statement::Location { file, line, column })
    }

    fn labelled(&mut self, label: &'t str) -> Parsed<Statement<'t>> {
        Ok(if self.eat(".callprototype") {
            Statement::Prototype(label, self.prototype()?.into())
        } else if self.eat(".calltargets") {
            Statement::CallTargets(label, self.list(";", Self::name)?)
        } else if self.eat(".branchtargets") {
            Statement::BranchTargets(label, self.list(";", Self::name)?)
        } else {
            Statement::Label(label)
        })
    }

    fn instruction(&mut self, guard: Option<Operand<'t>>, word: &str) -> Parsed<Statement<'t>> {
        let mut mnemonic = word.to_owned();
        while self.token == Token::Directive {
            mnemonic += self.advance();
        }
        let is_call = word.split('.').next() == Some("call");
        let operands = self.list(";", |cursor| cursor.operand(is_call))?;
        Ok(Statement::Instruction { guard, mnemonic, operands })
    }

    fn operand(&mut self, is_call: bool) -> Parsed<Operand<'t>> {
        if self.eat("{") {
            return Ok(Operand::Vector(self.list("}", Self::simple_operand)?));
        }
        if is_call && self.eat("(") {
            return Ok(Operand::List(self.list(")", Self::simple_operand)?));
        }
        if self.eat("[") {
            let address = match self.at_name() {
                true => Operand::Address(Some(self.advance()), self.displacement()?),
                false => Operand::Address(None, self.integer()?),
            };
            if let Operand::Address(Some(name), 0) = address
                && self.eat(",")
            {
                let part = |cursor: &mut Self| match cursor.eat("{") {
                    true => cursor.list("}", Self::simple_operand).map(Operand::Vector),
                    false => cursor.simple_operand(),
                };
                let rest = self.list("]", part)?;
                return Ok(Operand::Coordinates([Operand::Name(name)].into_iter().chain(rest).collect()));
            }
            self.expect("]")?;
            return Ok(address);
        }
        let first = self.simple_operand()?;
        Ok(if self.eat("|") { Operand::Pair([first, self.simple_operand()?].into()) } else { first })
    }

    fn simple_operand(&mut self) -> Parsed<Operand<'t>> {
        if self.eat("_") {
            return Ok(Operand::Sink);
        }
        if self.eat("!") {
            return Ok(Operand::Negated(self.name()?));
        }
        if !self.at_name() {
            let is_punctuation = self.token == Token::Punctuation && !"(+-~".contains(self.text);
            return if is_punctuation {
                self.unexpected("an operand")
            } else {
                self.constant().map(Operand::Literal)
            };
        }
        let name = self.advance();
        if self.eat("[") {
            let index = self.integer()?;
            return self.expect("]").map(|()| Operand::Indexed(name, index));
        }
        Ok(match self.displacement()? {
            0 => Operand::Name(name),
            offset => Operand::Displaced(name, offset),
        })
    }
}
