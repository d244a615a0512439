-- With no photo and nothing gained: the owner set this kind for the branch in `dropped`.
ALTER TABLE decisions ADD COLUMN kind TEXT;
