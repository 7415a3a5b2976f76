//! Recording a transaction's files in git.

use crate::error::{Code, Error, IoContext, Result};
use crate::git::Repository;
use crate::store::files::lock_file;
use crate::store::{Store, is_reserved};
use crate::uri::Address;

pub(super) struct GitCommit {
    repository: Repository,
    subject: String,
    files: Vec<Address>,
}

impl GitCommit {
    /// Fails while git is in the middle of something, since an abort would take the files with it.
    pub fn prepare(store: &Store, subject: String, files: Vec<Address>) -> Result<Self> {
        let repository = store.repository()?;
        if let Some(operation) = repository.operation() {
            return Err(Error::new(
                Code::Git,
                format!(
                    "cannot commit to {} in the middle of a {operation}",
                    repository.top.display()
                ),
                format!(
                    "nothing was changed; finish or abort the {operation}, or leave out --git-commit"
                ),
            ));
        }
        if repository.is_detached() {
            store.reporter().warn("HEAD is detached, so the commit is on no branch");
        }
        Ok(Self { repository, subject, files })
    }

    /// Returns the commit's short name, if there was anything to commit.
    pub fn record(mut self, changed: Vec<Address>) -> Result<Option<String>> {
        self.files.extend(changed.into_iter().filter(|file| !file.parts().any(is_reserved)));
        // git fails if its index is locked, so writers take turns. The lock is the repository's,
        // since several stores can share one.
        let path = self.repository.git_folder().join("viking-commit");
        let recorded = lock_file(&path).and_then(|turn| {
            turn.lock().at("lock", &path)?;
            self.repository.commit_only(&self.files, &self.subject)
        });
        recorded.map_err(|error| Error {
            hint: "the files are written; mend that and run the command again".to_owned(),
            ..error
        })
    }
}
